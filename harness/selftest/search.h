/* The search, on one device, for a case that notices one fault. Each case is run with the fault,
 * and if it goes wrong, again without. */
#pragma once

#include "harness/runner/plan.h"
#include "harness/selftest/fault.h"
#include "reports/journal/case_record.h"

/* A later outcome in this list replaces an earlier one. The last three end the search. */
typedef enum {
    OUTCOME_NO_CASE,
    OUTCOME_INAPPLICABLE,  /* the device skips every case */
    OUTCOME_NOT_TRIGGERED, /* cases ran, and none did what sets the fault off */
    OUTCOME_MASKED,        /* the cases go wrong without it too */
    OUTCOME_INCONCLUSIVE,  /* a case went wrong in a way that the fault does not explain */
    OUTCOME_SURVIVED,
    OUTCOME_ALIKE,    /* masked, and a case fails in the same way with and without the fault */
    OUTCOME_WORSENED, /* masked, and a case has more wrong values with the fault */
    OUTCOME_CAUGHT,
    OUTCOME_ALLOWED, /* it is legal here, and a case passed */
    OUTCOME_REFUSED, /* it is legal here, and a case failed */
    OUTCOME_COUNT
} FaultOutcome;

typedef struct {
    const Fault *fault;
    const Plan *plan;
    const Settings *settings;
    bool is_legal;
    GArray *candidates; /* indices of cases */
    unsigned next, tries;
    double timeout;         /* of a run with the fault */
    CaseRecord *with_fault; /* the present case's record, if it went wrong with the fault */
    bool triggered;         /* whether the fault did its harm in that record */
    FaultOutcome outcome;
    const char *case_name; /* the case that the outcome rests on, or NULL */
    char *detail;
} FaultSearch;

typedef struct {
    unsigned index;
    const Fault *fault; /* NULL for none */
    double timeout;
} SearchStep;

FaultSearch *search_new(const Fault *fault, const Plan *plan, const Settings *settings,
                        bool is_legal);
void search_free(FaultSearch *search);

bool search_is_over(const FaultSearch *search);
SearchStep search_next_step(const FaultSearch *search);
/* Takes the record that the step ended with. */
void search_learn(FaultSearch *search, CaseRecord *taken, bool triggered);
/* Ends the search, because the device cannot be opened. */
void search_give_up(FaultSearch *search, const char *reason);
