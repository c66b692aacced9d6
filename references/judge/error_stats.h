/* The verdicts on arrays of results: counts, and the values worth showing. */
#pragma once

#include "references/judge/judge.h"

enum { STATS_SAMPLES = 4, STATS_BINADES = 256 };

typedef struct {
    uint64_t operands[MAX_OPERANDS];
    uint64_t got;
    double error; /* coarse; among forbidden and deviating values, the ruling's distance */
} Sample;

/* The worst few samples. They are ordered by error and then by operands, so that the choice does
 * not depend on the order of the threads.
 */
typedef struct {
    unsigned count;
    Sample samples[STATS_SAMPLES];
} Worst;

typedef struct {
    uint64_t checked; /* allowed or forbidden */
    uint64_t forbidden, undefined, deviates;
    Worst worst_forbidden, worst_deviating;
    Worst largest_errors; /* the largest finite errors among the checked */
    /* The same for each binade of the first operand, from the subnormals up. In f64, eight
     * binades share a place. */
    float binade_errors[STATS_BINADES];
    uint64_t binade_operands[STATS_BINADES][MAX_OPERANDS]; /* where each of those was found */
} ErrorStats;

/* `operands` holds MAX_OPERANDS patterns, the unused ones zero. */
void stats_add(ErrorStats *stats, const Judge *judge, Ruling ruling, const uint64_t *operands,
               uint64_t got);
/* Keeps the value if it is among the worst, and does not count it. */
void stats_note(ErrorStats *stats, const Judge *judge, Ruling ruling, const uint64_t *operands,
                uint64_t got);
/* Like stats_note, but it only considers forbidden and deviating values. */
void stats_note_example(ErrorStats *stats, Ruling ruling, const uint64_t *operands, uint64_t got);
/* True if a value at this distance would be kept. */
bool worst_is_outdone(const Worst *worst, double distance);
/* Counts values, and keeps none. */
void stats_count(ErrorStats *stats, Verdict verdict, bool deviates, uint64_t count);
void stats_merge(ErrorStats *stats, const ErrorStats *other);

/* Judges `count` results on every core. Arrays are in the operation's own types. */
void stats_judge_arrays(ErrorStats *stats, const Judge *judge, const void *const operands[],
                        const void *results, size_t count);
/* The same on the calling thread, which must be in the default floating-point environment. */
void stats_judge_serially(ErrorStats *stats, const Judge *judge, const void *const operands[],
                          const void *results, size_t count);
