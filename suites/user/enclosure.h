/* Evaluates a formula as an interval that is sure to hold its real value. Cancellation can only
 * widen the interval, so a caller raises the precision until the interval is narrow enough. */
#pragma once

#include "suites/user/formula.h"

typedef struct {
    mpfr_t low, high; /* both NaN if the value is */
    bool is_unknown;  /* it may be anything, NaN included */
} Enclosure;

void enclosure_init(Enclosure *enclosure, mpfr_prec_t precision);
void enclosure_clear(Enclosure *enclosure);
void enclosure_set(Enclosure *enclosure, Dtype type, uint64_t bits);
bool enclosure_is_point(const Enclosure *enclosure);

typedef struct FormulaEvaluator FormulaEvaluator;

/* An evaluator is used and freed on the thread that made it. */
FormulaEvaluator *evaluator_new(const UserFormula *formula, mpfr_prec_t precision);
void evaluator_free(FormulaEvaluator *evaluator);

/* `types` and `values` have an entry for each variable. The result lasts until the next call. */
const Enclosure *evaluator_run(FormulaEvaluator *evaluator, const Dtype *types,
                               const uint64_t *values);
