/* Evaluates a formula as an interval that surely holds its real value. Cancellation widens the
 * interval and never misplaces it, so a caller raises the precision until its question is settled.
 */
#pragma once

#include "suites/user/expression.h"

typedef struct {
    mpfr_t low, high; /* both NaN if the value is */
    bool is_unknown;  /* it may be anything, NaN included */
} Enclosure;

void enclosure_init(Enclosure *enclosure, mpfr_prec_t precision);
void enclosure_clear(Enclosure *enclosure);
void enclosure_set(Enclosure *enclosure, Dtype type, uint64_t bits);
bool enclosure_is_point(const Enclosure *enclosure);

typedef struct Evaluator Evaluator;

/* An evaluator is used and freed on the thread that made it. */
Evaluator *evaluator_new(const Expression *expression, mpfr_prec_t precision);
void evaluator_free(Evaluator *evaluator);

/* `types` and `values` have an entry for each variable. The result lasts until the next call. */
const Enclosure *evaluator_run(Evaluator *evaluator, const Dtype *types, const uint64_t *values);
