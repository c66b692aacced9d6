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
void enclosure_copy(Enclosure *to, const Enclosure *from);
bool enclosure_is_point(const Enclosure *enclosure);
/* Finds the least and the greatest distance from a point to the values of an enclosure. */
void enclosure_measure(Enclosure *distance, mpfr_srcptr point, const Enclosure *values);

typedef struct FormulaEvaluator FormulaEvaluator;

/* An evaluator is used and freed on the thread that made it. */
FormulaEvaluator *evaluator_new(const UserFormula *formula, mpfr_prec_t precision);
void evaluator_free(FormulaEvaluator *evaluator);

/* The value of a step. The caller sets that of each STEP_ARRAY_CALL before a run. */
Enclosure *evaluator_step(FormulaEvaluator *evaluator, unsigned step);
/* Applies an operation that is monotonic on either side of zero, such as an addition. `result` must
 * not be an operand. */
void evaluator_apply(FormulaEvaluator *evaluator, OperationId id, const Enclosure *const *operands,
                     Enclosure *result);

/* `types` and `values` have an entry for each variable. The result lasts until the next call. */
const Enclosure *evaluator_run(FormulaEvaluator *evaluator, const Dtype *types,
                               const uint64_t *values);
