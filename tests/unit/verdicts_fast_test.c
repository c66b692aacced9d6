/* Verdicts with known answers in fast-math builds, and for the native_ functions. */
#include "references/contracts/opencl.h"
#include "tests/unit/support.h"

static const struct {
    const Contract *contract;
    VerdictRow row;
} rows[] = {
    /* 2^-11 is 0.000488, and sin(1) is 0.841471. */
    { &contract_opencl, { IEEE, "f32 sin 1", "0.841471", "0.84197 0.84097", "0.84195 0.84099" } },
    { &contract_opencl, { IEEE, "f32 sin 3.2", .undefined_deviating = "5" } },
    { &contract_opencl, { IEEE, "f32 sin -0", "-0", "0.0005", "0 0.0004" } },
    { &contract_opencl, { IEEE, "f32 cospi 1.5", .undefined_deviating = "1" } },
    /* 3 + floor(21) ulp around 0x1.6a09e667p+10, and one more in the embedded profile. */
    { &contract_opencl,
      { IEEE, "f32 exp2 10.5", "0x1.6a09e6p+10", "0x1.6a0a18p+10", "0x1.6a0a16p+10" } },
    { &contract_opencl_embedded,
      { IEEE, "f32 exp2 10.5", NULL, "0x1.6a0a1ap+10", "0x1.6a0a18p+10" } },
    { &contract_opencl, { IEEE, "f32 exp 89", .undefined = "inf", .undefined_deviating = "0" } },
    { &contract_opencl, { IEEE, "f32 log10 1", "0", "0x1.000002p-21", "0x1p-21 -0x1p-21" } },
    { &contract_opencl, { IEEE, "f32 log2 256", "8", "0x1.000004p+3", NULL } },
    { &contract_opencl, { IEEE, "f32 div 1 0x1p62", "0x1p-62", "0" } },
    { &contract_opencl, { IEEE, "f32 div 1 0x1p63", .undefined_deviating = "0" } },
    { &contract_opencl, { IEEE, "f32 add 1 inf", .undefined = "inf", .undefined_deviating = "1" } },
    { &contract_opencl, { IEEE, "f32 add 1 0x1p-24", "1", "0x1.000002p0" } },
    { &contract_opencl, { IEEE, "f32 mul 0x1p-100 0x1p-30", "0x1p-130", "0x1p-129", "0 -0" } },
    { &contract_opencl,
      { IEEE, "f32 minmag -0x1p-127 0x1p-128", "0x1p-128", "0x1p-127", "0 -0x1p-127" } },
    { &contract_opencl, { IEEE, "f32 maxmag -0x1p-127 1", "1", "-0x1p-127" } },
    /* exp(x) - 1 loses a small operand, but only so much. */
    { &contract_opencl, { IEEE, "f32 expm1 1e-20", "1e-20", "0x1p-21", "0 0x1p-22" } },
    /* 8192 ulp of 8 is 2^-8, which is more than the formula allows. */
    { &contract_opencl, { IEEE, "f32 pow -2 3", "-8", "8 -8.004", "-8.0039" } },
    { &contract_opencl, { IEEE, "f32 pow 0 0", .undefined = "1", .undefined_deviating = "nan" } },
    { &contract_opencl, { IEEE, "f32 pow -0 3", "-0", "1", "0" } },
    { &contract_opencl, { IEEE, "f32 powr 0 2", "0", "9" } },
    { &contract_opencl, { IEEE, "f32 pown 0 2", "0", "9" } },
    { &contract_opencl, { IEEE, "f32 pow -1 0x1p25", .undefined_deviating = "-1" } },
    { &contract_opencl, { IEEE, "f32 tanh 0x1p-12", "0x1p-12", "0 0x1.01p-12" } },
    { &contract_opencl, { IEEE, "f32 tanh 89", .undefined_deviating = "nan" } },
    { &contract_opencl, { IEEE, "f32 cosh 88.5", .undefined_deviating = "inf" } },
    { &contract_opencl, { IEEE, "f32 acospi 0", "0.5", "4.9348", "0.5001" } },
    { &contract_opencl,
      { IEEE, "f32 native_sin 1", .undefined = "0.841471", .undefined_deviating = "0.8414" } },
    { &contract_hip, { IEEE, "f32 sin 1", "0.841471", "0.84197", "0.84195" } },

    /* 2 + floor(1.173 * 10) steps from 0x1.5829dcp+14. */
    { &contract_cuda,
      { IEEE, "f32 exp 10", "0x1.5829dcp+14", "0x1.5829f8p+14 0x1.5829cp+14",
        "0x1.5829f6p+14 0x1.5829c2p+14" } },
    { &contract_cuda, { IEEE, "f32 native_exp 10", NULL, "0x1.5829f8p+14", "0x1.5829f6p+14" } },
    { &contract_cuda, { IEEE, "f32 exp -1e30", "0", "nan" } },
    /* 2^-21.41 is 3.589e-7, and 2^-21.19 is 4.180e-7. */
    { &contract_cuda, { IEEE, "f32 sin 0", "0", "3.6e-7", "3.58e-7" } },
    { &contract_cuda, { IEEE, "f32 cos 0", "1", "0x1.fffffp-1", "0x1.fffff2p-1" } },
    { &contract_cuda, { IEEE, "f32 log2 1", "0", "0x1.000002p-22", "0x1p-22" } },
    { &contract_cuda, { IEEE, "f32 tanh 20", "1", "0.9995 1.0005", "0.99952 1.00048" } },
    { &contract_cuda, { IEEE, "f32 div 1 0x1p127", .undefined_deviating = "0" } },
    { &contract_cuda, { IEEE, "f32 pow -2 2", .undefined_deviating = "nan" } },
    { &contract_cuda, { IEEE, "f32 add 0x1p-130 0", "0x1p-130", "0x1p-129", "0" } },
    { &contract_cuda, { IEEE, "f32 add 1 inf", "inf", "nan" } },

    /* The device could keep all of these, but the shader does not ask it to. */
    { &contract_vulkan, { IEEE, "f32 add 1 inf", .undefined_deviating = "1" } },
    { &contract_vulkan, { IEEE, "f32 add 1 0x1p-25", "1", "0x1.000004p0", "0x1.000002p0" } },
    { &contract_vulkan, { IEEE, "f32 mul 0x1p-100 0x1p-30", "0x1p-130", NULL, "0" } },
};

START_TEST(fast_verdicts_are_as_published)
{
    check_verdicts(contract_fast(rows[_i].contract), &rows[_i].row);
}
END_TEST

/* The table's formulas in plain f32, as a driver would write them. */
#define DERIVED(X)                                                                                 \
    X(acosh, logf(x + sqrtf(x * x - 1)))                                                           \
    X(acospi, acosf(x) * (float)M_1_PI)                                                            \
    X(asinh, logf(x + sqrtf(x * x + 1)))                                                           \
    X(atan2, atanf(x / y) + (y > 0 ? 0 : copysignf((float)M_PI, x)))                               \
    X(atanh, fabsf(x) <= 0x1p-10F ? x : 0.5F * logf((1 + x) / (1 - x)))                            \
    X(cbrt, copysignf(exp2f(log2f(fabsf(x)) / 3), x))                                              \
    X(cosh, 0.5F * (expf(x) + expf(-x)))                                                           \
    X(exp10, exp2f(x *log2f(10)))                                                                  \
    X(expm1, expf(x) - 1)                                                                          \
    X(log1p, logf(x + 1))                                                                          \
    X(pow, exp2f(y *log2f(fabsf(x))) * (x < 0 && fmodf(y, 2) != 0 ? -1.0F : 1.0F))                 \
    X(sinh, fabsf(x) <= 0x1p-10F ? x : 0.5F * (expf(x) - expf(-x)))                                \
    X(tan, sinf(x) * (1 / cosf(x)))                                                                \
    X(tanh, fabsf(x) <= 0x1p-10F ? x : (expf(x) - expf(-x)) / (expf(x) + expf(-x)))                \
    X(tanpi, tanf(x *(float)M_PI))

#define DEFINE(name, expression)                                                                   \
    static float derived_##name(float x, float y G_GNUC_UNUSED)                                    \
    {                                                                                              \
        return expression;                                                                         \
    }
DERIVED(DEFINE)

#define ROW(name, expression) { #name, derived_##name },
static const struct {
    const char *name;
    float (*compute)(float x, float y);
} derived[] = { DERIVED(ROW) };

START_TEST(a_derived_implementation_passes_and_a_poorer_one_does_not)
{
    const Operation *op = operation_find(derived[_i].name);
    Judge judge;
    judge_init(&judge, &contract_opencl_fast, op, DTYPE_F32, ieee_traits(DTYPE_F32), 1);
    Random random = random_for(12, op->name);
    unsigned caught = 0;
    for (int i = 0; i < 4000; i++) {
        uint64_t operands[MAX_OPERANDS];
        double x[MAX_OPERANDS] = { 0 };
        draw_operands(&random, op, DTYPE_F32, operands);
        judge_decode(&judge, operands, x);
        float got = derived[_i].compute((float)x[0], (float)x[1]);
        REQUIRE(fast_ruling(&judge, operands, nearest_bits(DTYPE_F32, got)).verdict !=
                    VERDICT_FORBIDDEN,
                "%s(%a, %a) = %a", op->name, x[0], x[1], got);
        caught += fast_ruling(&judge, operands, nearest_bits(DTYPE_F32, got * 1.004)).verdict ==
                  VERDICT_FORBIDDEN;
    }
    ck_assert_uint_gt(caught, 200);
}
END_TEST

Suite *unit_verdicts_fast(void)
{
    TCase *tests;
    Suite *suite = suite_with_case("verdicts_fast", &tests);
    tcase_add_loop_test(tests, fast_verdicts_are_as_published, 0, G_N_ELEMENTS(rows));
    tcase_add_loop_test(tests, a_derived_implementation_passes_and_a_poorer_one_does_not, 0,
                        G_N_ELEMENTS(derived));
    return suite;
}
