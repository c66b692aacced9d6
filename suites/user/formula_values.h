/* The elements of a formula over a case's arrays. Each sum, product or other function of whole
 * arrays is computed once at each precision, when it is first needed, and all threads share it. */
#pragma once

#include "suites/user/user_case.h"

enum { FORMULA_PRECISIONS = 4 };
extern const mpfr_prec_t formula_precisions[FORMULA_PRECISIONS];

typedef struct FormulaCache FormulaCache;

/* `values` are from generate_sources. During a long sum `on_progress` is called, by any thread but
 * by one at a time. It may be NULL. */
FormulaCache *formula_cache_new(const UserCase *test, const GPtrArray *values,
                                void (*on_progress)(void));
FormulaCache *formula_cache_ref(FormulaCache *cache);
void formula_cache_unref(FormulaCache *cache);

/* One thread's working space. It is used and freed on the thread that made it. */
typedef struct FormulaCursor FormulaCursor;

FormulaCursor *formula_cursor_new(FormulaCache *cache);
void formula_cursor_free(FormulaCursor *cursor);

/* `level` is an index of formula_precisions. The result lasts until the next call. */
const Enclosure *formula_value(FormulaCursor *cursor, const UserFormula *formula, size_t index,
                               unsigned level);
