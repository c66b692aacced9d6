/* How a result compares with what the baseline and the list of flakes expected of it. */
#pragma once

#include "reports/journal/case_record.h"

typedef enum {
    BASELINE_CLEAN, /* nothing went wrong, and no failure was expected */
    BASELINE_NEW_FAILURE,
    BASELINE_KNOWN_FAILURE,
    BASELINE_WORSE, /* a known failure now has more forbidden values or a larger error */
    BASELINE_LOST,  /* the case was run or compiled in the baseline, and now is not */
    BASELINE_FIXED,
    BASELINE_FLAKE, /* the case's attempts differ */
    BASELINE_KNOWN_FLAKE,
    BASELINE_VERDICT_COUNT
} BaselineVerdict;

extern const char *const baseline_verdict_names[BASELINE_VERDICT_COUNT];

BaselineVerdict baseline_verdict(const CaseRecord *record);
/* One line that explains the verdict, or NULL if the status says enough. */
char *baseline_verdict_text(const CaseRecord *record);

/* These say whether the record makes the exit status 1. */
bool case_is_unexpected(const CaseRecord *record);
bool run_error_is_unexpected(const RunError *error);

FailureFigures *failure_figures(const CaseRecord *record);
/* Says how the failure `now` is worse than the failure `before`, or returns NULL if it is not. */
char *failure_worsening(const CaseRecord *before, const CaseRecord *now);
