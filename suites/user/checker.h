/* Judges the elements of one output against its listed values or its formula. Each thread needs its
 * own checker. */
#pragma once

#include "suites/user/formula_values.h"

typedef struct {
    const UserCase *test;
    const GPtrArray *values; /* from generate_sources */
    const CaseArgument *argument;
    const void *expected; /* unless there is a formula */
    double slack;         /* is added to the absolute tolerance */
    FormulaCache *cache;  /* a reference; or NULL until one is needed */
    FormulaCursor *cursor;
} OutputChecker;

void checker_clear(OutputChecker *checker);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OutputChecker, checker_clear)

/* A checker for another thread, which shares this one's cache. */
OutputChecker checker_copy(const OutputChecker *checker);

/* The value of the output's formula, as formula_value gives it. */
const Enclosure *checker_evaluate(OutputChecker *checker, size_t index, unsigned level);

/* The verdict is VERDICT_UNDEFINED only if even the highest precision does not settle it. */
Ruling checker_rule(OutputChecker *checker, size_t index, uint64_t got);

typedef struct {
    OutputChecker *checker;
    size_t index;
} CheckedElement;

/* checker_rule in the form of an Accepts callback, whose context is a CheckedElement. */
bool checker_accepts(uint64_t bits, const void *element);

/* Whether a formula's value is such that no value of an integer output would be allowed. */
bool checker_finds_misfit(OutputChecker *checker, size_t index);
/* Whether a step of the formula is too large or too small even for MPFR. */
bool checker_overflows(OutputChecker *checker, size_t index);

/* The expected value as text. `nearest` gets the type's nearest value, or its nearest end. */
char *checker_expected(OutputChecker *checker, size_t index, uint64_t *nearest);
/* The range of allowed values around `nearest`, as text. */
char *checker_allowed(OutputChecker *checker, size_t index, uint64_t nearest);
