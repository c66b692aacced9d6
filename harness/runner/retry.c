#include "harness/runner/retry.h"

bool attempt_is_unexpected(const RetryContext *context, Attempt attempt)
{
    if (!context->may_retry || (context->pass_is_provisional && !status_is_bad(attempt.status)) ||
        (context->failure_is_confirmed && attempt.status == STATUS_FAIL))
        return false;
    return attempt.verdict != BASELINE_CLEAN && attempt.verdict != BASELINE_KNOWN_FAILURE &&
           attempt.verdict != BASELINE_KNOWN_FLAKE;
}

RetryDecision retry_decide(const RetryContext *context, unsigned count, Attempt first, Attempt last)
{
    bool are_alike = first.status == last.status && first.verdict == last.verdict;
    if (!attempt_is_unexpected(context, first)) {
        if (!are_alike)
            return RESULT_VARIES;
        return count < context->repeat && first.status != STATUS_SKIP ? RETRY_IN_SAME_WORKER
                                                                      : RESULT_EXPECTED;
    }
    bool second_is_alone = context->in_batch && status_is_bad(first.status);
    if (count == 1)
        return second_is_alone ? RETRY_ALONE : RETRY_AS_BUILT;
    if (are_alike)
        return count == 2 ? RESULT_CONFIRMED : RESULT_NEEDS_BATCH;
    return count == 2 && second_is_alone ? RETRY_AS_BUILT : RESULT_VARIES;
}
