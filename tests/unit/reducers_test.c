#include "base/value_text.h"
#include "references/reducers.h"
#include "tests/unit/support.h"

static const struct {
    Fold fold;
    Dtype type;
    const char *values;
    bool is_exact;
} rows[] = {
    { FOLD_SUM, DTYPE_F32, "0 -0", true },
    { FOLD_SUM, DTYPE_F32, "16777215 1", true },
    { FOLD_SUM, DTYPE_F32, "16777216 1 -1", false },
    { FOLD_SUM, DTYPE_F64, "16777216 1", false },
    { FOLD_SUM, DTYPE_F16, "32768 32768 -32768", false },
    /* Both are normal, and their sum is not. */
    { FOLD_SUM, DTYPE_F32, "0x1.8p-126 -0x1p-126", false },
    { FOLD_PRODUCT, DTYPE_F16, "45 45 0.25 0", true },
    { FOLD_PRODUCT, DTYPE_F16, "47 47", false },
    { FOLD_PRODUCT, DTYPE_F16, "256 256 0.25", false },
    { FOLD_PRODUCT, DTYPE_F16, "0x1p-8 0x1p-8 256", false },
    { FOLD_MAX, DTYPE_F32, "0.1 1e30 -0", true },
    { FOLD_MAX, DTYPE_F32, "1 0x1p-149", false },
    { FOLD_MIN, DTYPE_F32, "1 nan", false },
    { FOLD_MIN, DTYPE_F32, "1 inf", false },
};

START_TEST(only_rows_with_one_result_in_any_order_are_exact)
{
    g_auto(GStrv) texts = g_strsplit(rows[_i].values, " ", -1);
    uint64_t values[4];
    size_t count = g_strv_length(texts);
    for (size_t i = 0; i < count; i++)
        ck_assert(value_parse(rows[_i].type, texts[i], &values[i], NULL));
    const Reducer reducer = { .fold = rows[_i].fold };
    ck_assert_int_eq(reducer_is_exact(&reducer, rows[_i].type, values, count), rows[_i].is_exact);
}
END_TEST

START_TEST(a_sum_of_negative_zeros_is_negative_and_either_zero_is_allowed)
{
    const uint64_t zeros[] = { dtype_sign_bit(DTYPE_F32), dtype_sign_bit(DTYPE_F32) };
    const Reducer sum = { "sum", FOLD_SUM };
    g_auto(Explanation) explanation = explain_reduction(&sum, DTYPE_F32, zeros, 2, 0);
    ck_assert_int_eq(explanation.ruling.verdict, VERDICT_ALLOWED);
    ck_assert_str_eq(explanation.exact, "-0");
    ck_assert_str_eq(explanation.allowed, "[-0, 0]");
}
END_TEST

Suite *unit_reducers(void)
{
    TCase *tests;
    Suite *suite = suite_with_case("reducers", &tests);
    tcase_add_loop_test(tests, only_rows_with_one_result_in_any_order_are_exact, 0,
                        G_N_ELEMENTS(rows));
    tcase_add_test(tests, a_sum_of_negative_zeros_is_negative_and_either_zero_is_allowed);
    return suite;
}
