/* Rules on the elements of one output, by its list or its formula. For one thread's use. */
#pragma once

#include "suites/user/user_case.h"

enum { REFEREE_PRECISIONS = 4 };

typedef struct {
    const UserCase *test;
    const GPtrArray *values; /* from generate_sources */
    const Port *port;
    const void *expected; /* unless there is a formula */
    Evaluator *evaluators[REFEREE_PRECISIONS];
} Referee;

void referee_clear(Referee *referee);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Referee, referee_clear)

/* VERDICT_UNDEFINED only where the highest precision does not settle it. */
Ruling referee_rule(Referee *referee, size_t index, uint64_t got);

typedef struct {
    Referee *referee;
    size_t index;
} Question;

/* The same as an Accepts, whose context is a Question. */
bool referee_accepts(uint64_t bits, const void *question);

/* Whether a formula's value is such that no value of an integer output would be allowed. */
bool referee_finds_misfit(Referee *referee, size_t index);
/* Whether a step of the formula is too large or too small even for MPFR. */
bool referee_overflows(Referee *referee, size_t index);

/* The expected value as text. `nearest` gets the type's nearest value, or its nearest end. */
char *referee_expected(Referee *referee, size_t index, uint64_t *nearest);
/* The run of allowed values around that one, as text. */
char *referee_allowed(Referee *referee, size_t index, uint64_t nearest);
