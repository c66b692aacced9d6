/* Compares an output with what an oracle allows. This is the one place that finds unwritten
 * results, counts verdicts, and keeps the worst values as examples. */
#pragma once

#include "references/judge/explain.h"
#include "suites/lib/buffer.h"

typedef struct Oracle Oracle;

/* Results that have been fetched, and where the device holds them. */
typedef struct {
    Array values;
    Array initial;  /* what each held before the launch */
    bool is_preset; /* the initial values are the kernel's input, not poison */
    const Memory *memory;
    bool is_piece;       /* of a larger buffer */
    uint64_t first;      /* the index of the piece's first element */
    size_t row, gap;     /* in an image, the results in a row and the bytes after each row */
    const Buffer *again; /* the results of the second run, if there was one */
} Results;

typedef Ruling OracleRule(const Oracle *oracle, size_t index, uint64_t got);

/* Says what is right for each element of an output. The current part owns it. A suite gets one from
 * an oracle_ function, and may then set the options. */
struct Oracle {
    const Array *expected; /* for each result, the value that is nearest to right */
    OracleRule *rule;
    const void *context;
    const char *where; /* completes "element 5 of ..." */

    /* Options. */

    /* Sets any of a mismatch's texts. Those that it leaves NULL get the usual ones. */
    void (*describe)(const Oracle *oracle, size_t index, uint64_t got, Mismatch *mismatch);
    /* Explains the result for the one input of `eval`. */
    Explanation (*explain)(const Oracle *oracle, const CaseRun *run, uint64_t got);
    /* Judges all the results in place of `rule`. It asks results_unwritten about each. */
    void (*check)(CaseRun *run, const Oracle *oracle, const Results *results);
    const char *repro_check; /* as MismatchSite.check */
    bool is_exact;           /* only `expected` is right */
    bool any_nan;            /* in an exact oracle, a NaN's sign and payload are free */
    bool may_allow_poison;   /* even the complement of an expected value may be right */
    bool may_vary;           /* a second run may rightly give other results */

    /* These belong to the oracles of operators. */
    const Judge *judge;
    const void *operands[MAX_OPERANDS];
    size_t count; /* of each operand */
    ErrorStats *stats;
    size_t padding;       /* so many results at the end are not judged */
    const size_t *places; /* in a preset output, the element that holds each result; or NULL */
};

/* Fetches the output and judges every element. If the oracle's `expected` has another type than
 * the buffer, the buffer's bytes are read as that type. */
void run_check(CaseRun *run, Buffer *output, const Oracle *oracle);

/* The same for results that the caller has fetched. There is no second run, so their poison must
 * be forbidden. */
void run_check_results(CaseRun *run, const Results *results, const Oracle *oracle);

/* Whether the kernel left a result poisoned. */
bool results_unwritten(const Results *results, const Oracle *oracle, size_t index);

/* An oracle with a rule of its own, such as a formula or a set of outcomes. */
Oracle *oracle_new(CaseRun *run, const Array *expected, OracleRule *rule, const void *context);

/* Allows only the expected values. Integers are compared by their bits and floats by their values,
 * so zeros of either sign are alike. `where` may be NULL if the caller sets `describe`. */
Oracle *oracle_exact(CaseRun *run, const Array *expected, const char *where);
