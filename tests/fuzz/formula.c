/* Takes the input as a formula. Its enclosures at two precisions hold one value, so they overlap.
 */
#include "suites/user/broadcast.h"
#include "suites/user/formula_values.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_auto(CaseReader) reader = reader_new();
    reader.path = "fuzzed.yaml";
    g_autofree char *text = g_strndup((const char *)data, size);
    g_autoptr(UserFormula) formula = user_formula_read(
        &reader, &(YamlNode){ .text = text }, (const char *[]){ "x", "n", NULL }, DTYPE_F32);
    g_assert(!formula == (reader.error != NULL));
    g_autoptr(GPtrArray) sources = g_ptr_array_new(), values = g_ptr_array_new();
    CaseArgument x = { .name = "x", .type = DTYPE_F32, .shape = SHAPE(2, 2) };
    CaseArgument n = { .name = "n", .type = DTYPE_I32 }, output = { .formula = formula };
    g_ptr_array_add(sources, &x);
    g_ptr_array_add(sources, &n);
    g_ptr_array_add(values, (float[]){ -0.7F, 1e30F, 0.25F, -3 });
    g_ptr_array_add(values, (int32_t[]){ 3 });
    const UserCase test = { .sources = sources };
    if (!formula || !broadcast_formula(&reader, 1, &test, NULL, &output))
        return 0;
    FormulaCache *cache = formula_cache_new(&test, values, NULL);
    FormulaCursor *cursor = formula_cursor_new(cache);
    const Enclosure *a = formula_value(cursor, formula, 0, 0),
                    *b = formula_value(cursor, formula, 0, 1);
    g_assert(a->is_unknown || b->is_unknown || (mpfr_nan_p(a->low) && mpfr_nan_p(b->low)) ||
             (mpfr_lessequal_p(a->low, b->high) && mpfr_lessequal_p(b->low, a->high)));
    formula_cursor_free(cursor);
    formula_cache_unref(cache);
    return 0;
}
