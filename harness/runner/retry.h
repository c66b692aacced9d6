/* The retry policy: what to do after each attempt at a case, or at one range of a sweep.
 *
 * An unexpected result is tried again in a fresh worker, and built alone if it went wrong in a
 * batch. If that changes the result, a third attempt in the batch tells a bug that needs the batch
 * from a flake. These functions depend on nothing but their arguments. */
#pragma once

#include "reports/journal/baseline_verdict.h"

/* Two attempts count as alike if they agree in both of these. */
typedef struct {
    Status status;
    BaselineVerdict verdict;
} Attempt;

typedef struct {
    bool may_retry;  /* false for `eval`, which shows whatever came */
    unsigned repeat; /* how many times an expected result is run, from --repeat */
    bool in_batch;   /* the first attempt shared its program with other cases */
    /* A pass is not final, because other ranges of the sweep or other devices are still to come. */
    bool pass_is_provisional;
    bool failure_is_confirmed; /* an earlier range of this sweep has failed steadily */
} RetryContext;

typedef enum {
    /* These ask for another attempt. */
    RETRY_IN_SAME_WORKER,
    RETRY_AS_BUILT, /* in a fresh worker, built as the first attempt was */
    RETRY_ALONE,    /* in a fresh worker, without the rest of its batch */
    /* These end the attempts. */
    RESULT_EXPECTED,
    RESULT_CONFIRMED,   /* an unexpected result came twice */
    RESULT_NEEDS_BATCH, /* it came twice in its batch, and was different alone */
    RESULT_VARIES,
} RetryDecision;

bool attempt_is_unexpected(const RetryContext *context, Attempt attempt);

/* `count` is the number of attempts so far. If it is 1, `first` and `last` are the same. */
RetryDecision retry_decide(const RetryContext *context, unsigned count, Attempt first,
                           Attempt last);
