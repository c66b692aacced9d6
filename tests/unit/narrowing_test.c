/* By way of f32, a result is allowed just when some allowed f32 result rounds to it. */
#include "references/judge/explain.h"
#include "references/judge/narrowing.h"
#include "tests/unit/support.h"

static const char *const names[] = { "exp", "div", "add", "atan2", "sqrt", "ceil" };
static const Dtype types[] = { DTYPE_F8E4M3FN, DTYPE_F8E5M2, DTYPE_F8E4M3FNUZ, DTYPE_F8E5M2FNUZ };

/* None of these operators has a bound of more than six ulps. */
static void list_allowed(const Judge *wide, Dtype type, const uint64_t *operands, bool allowed[256])
{
    uint64_t widened[MAX_OPERANDS] = { 0 };
    for (unsigned k = 0; k < wide->op->arity; k++)
        widened[k] = nearest_bits(DTYPE_F32, dtype_decode(type, operands[k]));
    uint64_t good = good_result(wide, widened);
    for (int step = -16; step <= 16; step++) {
        uint64_t bits = (uint32_t)((good & INT32_MAX) + step) | (good & ~(uint64_t)INT32_MAX);
        uint64_t mirrored[] = { bits, bits ^ dtype_sign_bit(DTYPE_F32) };
        for (size_t i = 0; i < G_N_ELEMENTS(mirrored); i++) {
            if (judge_exactly(wide, widened, mirrored[i]).verdict == VERDICT_ALLOWED)
                allowed[nearest_bits(type, dtype_decode(DTYPE_F32, mirrored[i]))] = true;
        }
    }
}

START_TEST(allowed_results_are_narrowed_ones)
{
    Random random = random_for(12, names[_i]);
    for (unsigned i = 0; i < 24; i++) {
        Dtype type = types[i % G_N_ELEMENTS(types)];
        Judge wide, judge;
        judge_init(&wide, &contract_opencl, operation_find(names[_i]), DTYPE_F32,
                   ieee_traits(DTYPE_F32), 1);
        narrowing_init(&judge, &wide, type);
        uint64_t operands[MAX_OPERANDS];
        draw_operands(&random, judge.op, type, operands);
        bool allowed[256] = { false };
        list_allowed(&wide, type, operands, allowed);
        for (uint64_t got = 0; got < 256; got++) {
            bool expected = allowed[isnan(dtype_decode(type, got)) ? nearest_bits(type, NAN) : got];
            expected |= isnan(dtype_decode(type, got)) && allowed[0xff] && type == DTYPE_F8E4M3FN;
            REQUIRE((fast_ruling(&judge, operands, got).verdict == VERDICT_ALLOWED) == expected,
                    "%s %s(%#" PRIx64 ", %#" PRIx64 ") = %#" PRIx64, dtypes[type].name, names[_i],
                    operands[0], operands[1], got);
        }
    }
}
END_TEST

/* The exact sum is a tie of bf16, and f32's add must hit it. */
START_TEST(ties_follow_the_wide_bound)
{
    Judge wide, judge;
    uint64_t operands[MAX_OPERANDS] = { 0x3f80, 0x3b80 };
    judge_init(&wide, &contract_opencl, operation_find("add"), DTYPE_F32, ieee_traits(DTYPE_F32),
               1);
    narrowing_init(&judge, &wide, DTYPE_BF16);
    g_auto(Explanation) sum = explain(&judge, operands, 0x3f81);
    ck_assert_int_eq(sum.ruling.verdict, VERDICT_FORBIDDEN);
    ck_assert_str_eq(sum.allowed, "0x1p+0");
    ck_assert_str_eq(sum.bound, "correct rounding in f32, then narrowed");
}
END_TEST

START_TEST(a_widened_nan_keeps_its_sign)
{
    Dtype type = types[_i];
    Judge wide, judge;
    judge_init(&wide, &contract_opencl, operation_find("signbit"), DTYPE_F32,
               ieee_traits(DTYPE_F32), 1);
    narrowing_init(&judge, &wide, type);
    const uint64_t operands[MAX_OPERANDS] = { nearest_bits(type, NAN) | dtype_sign_bit(type) };
    ck_assert_int_eq(judge_exactly(&judge, operands, 1).verdict, VERDICT_ALLOWED);
    ck_assert_int_eq(judge_exactly(&judge, operands, 0).verdict, VERDICT_FORBIDDEN);
}
END_TEST

/* Vulkan's f32 result is 1 and OpenCL's is just below it, but both narrow to 1. */
START_TEST(a_difference_that_narrowing_hides_is_no_deviation)
{
    Judge wide, judge;
    judge_init(&wide, &contract_vulkan, operation_find("fract"), DTYPE_F32, ieee_traits(DTYPE_F32),
               1);
    narrowing_init(&judge, &wide, DTYPE_BF16);
    const uint64_t operands[MAX_OPERANDS] = { nearest_bits(DTYPE_BF16, -0x1p-60) };
    Ruling ruling = judge_exactly(&judge, operands, nearest_bits(DTYPE_BF16, 1));
    ck_assert_int_eq(ruling.verdict, VERDICT_ALLOWED);
    ck_assert(!ruling.deviates);
}
END_TEST

Suite *unit_narrowing(void)
{
    TCase *tests;
    Suite *suite = suite_with_case("narrowing", &tests);
    tcase_add_loop_test(tests, allowed_results_are_narrowed_ones, 0, G_N_ELEMENTS(names));
    tcase_add_test(tests, ties_follow_the_wide_bound);
    tcase_add_loop_test(tests, a_widened_nan_keeps_its_sign, 0, G_N_ELEMENTS(types));
    tcase_add_test(tests, a_difference_that_narrowing_hides_is_no_deviation);
    return suite;
}
