/* Takes the input as a formula. Its enclosures at two precisions hold one value, so they overlap.
 */
#include "suites/user/enclosure.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(CaseReader) reader = reader_new();
    reader.path = "fuzzed.yaml";
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(UserFormula) formula = user_formula_read(
        &reader, &(YamlNode){ .text = text }, (const char *[]){ "x", "n", NULL }, DTYPE_F32);
    g_assert(!formula == (reader.error != NULL));
    if (!formula)
        return 0;
    const Dtype types[] = { DTYPE_F32, DTYPE_I32 };
    const uint64_t values[] = { dtype_encode(DTYPE_F32, -0.7, ROUND_NEAREST_EVEN), 3 };
    FormulaEvaluator *rough = evaluator_new(formula, 64), *fine = evaluator_new(formula, 256);
    const Enclosure *a = evaluator_run(rough, types, values),
                    *b = evaluator_run(fine, types, values);
    g_assert(a->is_unknown || b->is_unknown || (mpfr_nan_p(a->low) && mpfr_nan_p(b->low)) ||
             (mpfr_lessequal_p(a->low, b->high) && mpfr_lessequal_p(b->low, a->high)));
    evaluator_free(rough);
    evaluator_free(fine);
    return 0;
}
