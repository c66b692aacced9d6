/* The search, on one device, for a case that notices one fault. Each case is run with the fault,
 * and if it goes wrong, again without. */
#pragma once

#include "harness/runner/plan.h"
#include "harness/selftest/fault.h"

/* A later finding outweighs an earlier one. The last three end the search. */
typedef enum {
    FINDING_NO_CASE,
    FINDING_INAPPLICABLE,  /* the device skips every case */
    FINDING_NOT_TRIGGERED, /* cases ran, and none did what sets the fault off */
    FINDING_MASKED,        /* the cases go wrong without it too */
    FINDING_INCONCLUSIVE,  /* a case went wrong in a way that the fault does not explain */
    FINDING_SURVIVED,
    FINDING_ALIKE,    /* masked, and a case fails just as it does with it: the driver may have it */
    FINDING_WORSENED, /* masked, and a case has more wrong values with it */
    FINDING_CAUGHT,
    FINDING_ALLOWED, /* it is legal here, and a case passed */
    FINDING_REFUSED, /* it is legal here, and a case failed */
    FINDING_COUNT
} Finding;

typedef struct {
    const Fault *fault;
    const Plan *plan;
    const Settings *settings;
    bool is_legal;
    GArray *candidates; /* indices of cases */
    unsigned next, tries;
    double timeout;    /* of a run with the fault */
    json_t *suspicion; /* how the present case went wrong with the fault */
    Finding finding;
    const char *repro_hooks; /* the case that the finding rests on, or NULL */
    char *detail;
} Hunt;

typedef struct {
    unsigned index;
    const Fault *fault; /* NULL for none */
    double timeout;
} Attempt;

Hunt *hunt_new(const Fault *fault, const Plan *plan, const Settings *settings, bool is_legal);
void hunt_free(Hunt *hunt);

bool hunt_is_over(const Hunt *hunt);
Attempt hunt_attempt(const Hunt *hunt);
/* Takes the record that the attempt ended with. */
void hunt_learn(Hunt *hunt, json_t *taken, bool struck);
/* Ends it, because the device cannot be opened. */
void hunt_give_up(Hunt *hunt, const char *reason);
