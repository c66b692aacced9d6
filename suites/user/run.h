/* Running a user's case on one device, and judging its outputs. */
#pragma once

#include "suites/lib/case_run.h"
#include "suites/user/user_case.h"

static inline const UserCase *user_case_of(const void *spec)
{
    return *(const UserCase *const *)spec;
}

/* Where devices must agree, the outcome's `outputs` are the state that fixed the inputs, as eight
 * bytes, and then each such output. */
void user_run(const void *spec, CaseRun *run);

typedef struct {
    const UserCase *test;
    const GPtrArray *values; /* from generate_sources */
    const Port *port;
    size_t first, count; /* the elements that were run, which only a reproducer narrows */
    const Memory *memory;
    const void *results;
    const void *again; /* the results under the second poison, or NULL if none kept the first */
} Returned;

/* Finite and far from any edge in every format, and different in every byte. */
uint64_t user_poison(Dtype type, bool is_second);

/* Adds the output's findings to the trial's outcome. If the case file leaves some of its values
 * unjudged, says why in `unjudged`, unless that is already set. */
void user_compare(CaseRun *run, const Returned *returned, GError **unjudged);

/* Such as "y[1, 2] (x = 0.5)". */
char *user_name_element(const UserCase *test, const GPtrArray *values, const Port *output,
                        size_t index);
char *user_format_result(const Port *output, uint64_t bits);
/* Sets the example's bound, and as its clause the place in the file. */
void user_cite(Mismatch *mismatch, const UserCase *test, const Port *output);
