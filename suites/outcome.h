/* What a case found. The harness derives its status from this. */
#pragma once

#include "references/tally.h"

enum { OUTCOME_EXAMPLES = TALLY_EXAMPLES };

/* One value worth showing. */
typedef struct {
    char *what;   /* "log(0x1p+0)" or "element 5 of shape [3, 4]" */
    char *inputs; /* as `judge --in` takes them, or NULL */
    char *got;
    char *exact;
    char *allowed; /* NULL where only the exact value is */
    char *bound;   /* or NULL */
    char *clause;  /* or NULL */
    double ulp;    /* NaN where there is no such figure */
    double rank;   /* its coarse distance from the exact value, which orders the examples */
} Example;

typedef struct {
    uint64_t checked, forbidden, undefined, deviates;
    uint64_t unwritten;   /* counted in `forbidden` too */
    uint64_t stray_bytes; /* changed in guards and inputs */
    char *stray_place;
    bool emulated;
    unsigned loose_bits;  /* how many bits of a result are promised, if that is few; else 0 */
    GPtrArray *worst;     /* forbidden Examples */
    GPtrArray *deviating; /* Examples */
    Example *largest;     /* the largest finite error, or NULL */
    Example *value;       /* the result at a trial's only_operands */
    Dtype binade_type;
    float binade_errors[TALLY_BINADES]; /* as in a Tally */
    float binade_bounds[TALLY_BINADES]; /* in ulps, at the operands of each of those errors */
    char *range;                        /* that a sweep covered, as --range takes it */
    GBytes *outputs;                    /* to compare with other devices', or NULL */
    /* Ends the case: as a skip if it is BACKEND_ERROR_UNSUPPORTED, else as an error. */
    GError *error;
} Outcome;

/* Explains a value by MPFR. */
Example *example_explain(const Judge *judge, const Sample *sample);
void example_free(void *data);

void outcome_init(Outcome *outcome);
void outcome_clear(Outcome *outcome);

/* Counts a forbidden value that is `distance` from the exact one, in any unit that the case keeps
 * to. Returns an empty example to fill in with allocated strings, or NULL if enough values are at
 * least as far off. The example lasts until the next value is counted. */
Example *outcome_forbid_at(Outcome *outcome, double distance);
/* The same for a value that has no distance, such as one that was never written. These come first.
 */
Example *outcome_forbid(Outcome *outcome);
/* Counts a value by its ruling. The same, for one that is forbidden or deviates. */
Example *outcome_count(Outcome *outcome, Ruling ruling);

void outcome_set_value(Outcome *outcome, const Judge *judge, const uint64_t *operands,
                       uint64_t got);

/* Adds a tally's counts. `describe` fills in the example for each of its worst values. */
typedef void DescribeSample(Example *example, const Sample *sample, const void *context);
void outcome_add_counts(Outcome *outcome, const Tally *tally, DescribeSample *describe,
                        const void *context);

/* Adds a judge's counts, and explains its worst values by MPFR. */
void outcome_add_tally(Outcome *outcome, const Judge *judge, const Tally *tally);
