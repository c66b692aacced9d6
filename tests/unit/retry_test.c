/* When a case is tried again, and when a worker is replaced. */
#include "harness/runner/retry.h"
#include "harness/runner/workers.h"
#include "tests/unit/unit.h"

typedef enum { PASS, SKIP, FAIL, CRASH, KNOWN, WORSE, FIXED, LOST, LISTED_FLAKE } AttemptName;

static const Attempt attempts[] = {
    [PASS] = { STATUS_PASS, BASELINE_CLEAN },
    [SKIP] = { STATUS_SKIP, BASELINE_CLEAN },
    [FAIL] = { STATUS_FAIL, BASELINE_NEW_FAILURE },
    [CRASH] = { STATUS_CRASH, BASELINE_NEW_FAILURE },
    [KNOWN] = { STATUS_FAIL, BASELINE_KNOWN_FAILURE },
    [WORSE] = { STATUS_FAIL, BASELINE_WORSE },
    [FIXED] = { STATUS_PASS, BASELINE_FIXED },
    [LOST] = { STATUS_SKIP, BASELINE_LOST },
    [LISTED_FLAKE] = { STATUS_FAIL, BASELINE_KNOWN_FLAKE },
};

static const RetryContext alone = { .may_retry = true, .repeat = 1 };
static const RetryContext batched = { .may_retry = true, .repeat = 1, .in_batch = true };
static const RetryContext thrice = { .may_retry = true, .repeat = 3, .in_batch = true };
static const RetryContext in_eval = { .repeat = 1 };
static const RetryContext sweep = { .may_retry = true, .repeat = 1, .pass_is_provisional = true };
static const RetryContext failed_sweep = {
    .may_retry = true, .repeat = 1, .pass_is_provisional = true, .failure_is_confirmed = true
};

static const struct {
    const RetryContext *context;
    unsigned count;
    AttemptName first, last;
    RetryDecision decision;
} decisions[] = {
    /* An expected result needs one attempt. */
    { &batched, 1, PASS, PASS, RESULT_EXPECTED },
    { &batched, 1, SKIP, SKIP, RESULT_EXPECTED },
    { &batched, 1, KNOWN, KNOWN, RESULT_EXPECTED },
    { &batched, 1, LISTED_FLAKE, LISTED_FLAKE, RESULT_EXPECTED },
    { &in_eval, 1, CRASH, CRASH, RESULT_EXPECTED },

    /* A case that was built alone gets a second attempt, and no third. */
    { &alone, 1, FAIL, FAIL, RETRY_AS_BUILT },
    { &alone, 2, FAIL, FAIL, RESULT_CONFIRMED },
    { &alone, 2, FAIL, PASS, RESULT_VARIES },
    { &alone, 2, FAIL, CRASH, RESULT_VARIES },
    { &alone, 2, WORSE, KNOWN, RESULT_VARIES },

    /* What went wrong in a batch is tried alone, and then in the batch again if that differs. */
    { &batched, 1, FAIL, FAIL, RETRY_ALONE },
    { &batched, 1, WORSE, WORSE, RETRY_ALONE },
    { &batched, 2, CRASH, CRASH, RESULT_CONFIRMED },
    { &batched, 2, FAIL, PASS, RETRY_AS_BUILT },
    { &batched, 2, CRASH, FAIL, RETRY_AS_BUILT },
    { &batched, 3, FAIL, FAIL, RESULT_NEEDS_BATCH },
    { &batched, 3, FAIL, PASS, RESULT_VARIES },

    /* A fix or a loss of support is confirmed in the batch. */
    { &batched, 1, FIXED, FIXED, RETRY_AS_BUILT },
    { &batched, 1, LOST, LOST, RETRY_AS_BUILT },
    { &batched, 2, FIXED, FIXED, RESULT_CONFIRMED },
    { &batched, 2, FIXED, KNOWN, RESULT_VARIES },

    /* --repeat applies to expected results, and ends at the first that differs. */
    { &thrice, 1, PASS, PASS, RETRY_IN_SAME_WORKER },
    { &thrice, 2, KNOWN, KNOWN, RETRY_IN_SAME_WORKER },
    { &thrice, 3, PASS, PASS, RESULT_EXPECTED },
    { &thrice, 2, PASS, FAIL, RESULT_VARIES },
    { &thrice, 3, PASS, FAIL, RESULT_VARIES },
    { &thrice, 1, SKIP, SKIP, RESULT_EXPECTED },
    { &thrice, 2, FAIL, FAIL, RESULT_CONFIRMED },

    /* One range does not show that a sweep is fixed, and one confirmed failure is enough. */
    { &sweep, 1, FIXED, FIXED, RESULT_EXPECTED },
    { &sweep, 1, FAIL, FAIL, RETRY_AS_BUILT },
    { &failed_sweep, 1, FAIL, FAIL, RESULT_EXPECTED },
    { &failed_sweep, 1, CRASH, CRASH, RETRY_AS_BUILT },
};

START_TEST(each_attempt_leads_to_the_next_step)
{
    ck_assert_int_eq(retry_decide(decisions[_i].context, decisions[_i].count,
                                  attempts[decisions[_i].first], attempts[decisions[_i].last]),
                     decisions[_i].decision);
}
END_TEST

static const struct {
    WorkerStep step;
    Status status;
    bool must_restart;
    int stray_bytes;
    SkipCause cause;
} restarts[] = {
    { STEP_RUN, STATUS_PASS, false },
    { STEP_RUN, STATUS_FAIL, false },
    { STEP_RUN, STATUS_SKIP, false },
    { STEP_RUN, STATUS_COMPILED, false },
    { STEP_RUN, STATUS_ERROR, true },
    { STEP_RUN, STATUS_FAIL, true, .stray_bytes = 1 },
    { STEP_RECORD, STATUS_FAIL, false },
    { STEP_RECORD, STATUS_ERROR, true },
    { STEP_RECORD, STATUS_FAIL, true, .stray_bytes = 1 },
    { STEP_OPEN, STATUS_PASS, false },
    { STEP_OPEN, STATUS_SKIP, true },
    { STEP_BUILD, STATUS_PASS, false },
    { STEP_BUILD, STATUS_ERROR, true },
    { STEP_BUILD, STATUS_SKIP, true },
    { STEP_BUILD, STATUS_SKIP, false, .cause = SKIP_FAULT_DOES_NOT_FIT },
};

START_TEST(a_worker_that_may_be_damaged_is_replaced)
{
    g_autoptr(CaseRecord) result = case_record_new(restarts[_i].status, NULL);
    result->stray_bytes = restarts[_i].stray_bytes;
    result->skip_cause = restarts[_i].cause;
    ck_assert_int_eq(worker_must_restart(restarts[_i].step, result), restarts[_i].must_restart);
}
END_TEST

Suite *unit_retry(void)
{
    TCase *tests = tcase_create("retry");
    tcase_add_loop_test(tests, each_attempt_leads_to_the_next_step, 0, G_N_ELEMENTS(decisions));
    tcase_add_loop_test(tests, a_worker_that_may_be_damaged_is_replaced, 0, G_N_ELEMENTS(restarts));
    Suite *suite = suite_create("retry");
    suite_add_tcase(suite, tests);
    return suite;
}
