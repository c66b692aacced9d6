/* Verdicts with known answers, for every contract but Vulkan's. Each row gives a device, a call,
 * the allowed results and the forbidden ones. */
#include "base/value_text.h"
#include "tests/unit/support.h"

#define MAX32 "0x1.fffffep127"

static const VerdictRow opencl[] = {
    /* At a power of two the smaller gap is the ulp. */
    { IEEE, "f32 exp2 1", "0x1.fffffap0 0x1.000002p1", "0x1.fffff8p0 0x1.000004p1 nan inf -2" },
    { IEEE, "f32 div 3 2", "0x1.7ffffcp0 0x1.800004p0", "0x1.7ffffap0 0x1.800006p0" },
    { IEEE, "f16 sqrt 2.25", "0x1.7fcp0 0x1.804p0", "0x1.7f8p0 0x1.808p0" },
    { IEEE, "f64 sqrt 2", "0x1.6a09e667f3bcdp0", "0x1.6a09e667f3bccp0 0x1.6a09e667f3bcep0" },
    /* Results closer to 1 than a double can tell, on either side. */
    { IEEE, "f32 exp 0x1p-80", "0x1.000006p0 0x1.fffff6p-1", "0x1.000008p0 0x1.fffff4p-1" },
    { IEEE, "f32 exp -0x1p-80", "0x1.000002p0 0x1.fffffap-1", "0x1.000004p0 0x1.fffff8p-1" },
    { IEEE, "f32 cos 0x1p-80", "0x1.000002p0 0x1.fffff8p-1", "0x1.000004p0 0x1.fffff6p-1" },
    { IEEE, "f32 cosh 0x1p-80", "0x1.000008p0 0x1.fffff2p-1", "0x1.00000ap0 0x1.fffffp-1" },
    { IEEE, "f32 tanh 46", "1 0x1.000004p0 0x1.fffff6p-1", "nan 0x1.000006p0 0x1.fffff4p-1" },
    { IEEE, "f32 sin 0x1.8p-80", "0x1.7ffff8p-80 0x1.800006p-80", "0x1.800008p-80 0" },
    { IEEE, "f64 sin 1e22", "-0.8522008497671888", "0.4626130407646018" },

    /* Prescribed results, and some that only look it. */
    { IEEE, "f32 sinpi -3", "-0", "0 0x1p-149" },
    { IEEE, "f64 cospi -1.5", "0", "-0" },
    { IEEE, "f32 tanpi 3", "-0", "0" },
    { IEEE, "f32 tanpi -0.5", "-inf", "inf" },
    { IEEE, "f32 atan2pi inf -inf", "0.75", "0x1.800002p-1" },
    { IEEE, "f32 atan2pi -0 -0", "-1", "1 -0" },
    { IEEE, "f32 acospi 0", "0.5 0x1.000004p-1", "0x1.000006p-1" },
    { IEEE, "f64 acospi -0x1p-900", "0x1.0000000000005p-1", "0x1.0000000000006p-1" },
    { IEEE, "f32 erfc 0", "1 0x1.000002p0", "2" },
    { IEEE, "f32 hypot nan -inf", "inf", "nan" },
    { IEEE, "f32 powr 1 inf", "nan", "1" },
    { IEEE, "f32 powr -0 -3", "inf", "-inf" },
    { IEEE, "f32 pown nan 0", "1", "nan" },
    { IEEE, "f32 rootn -0 -3", "-inf", "inf" },
    { IEEE, "f32 rootn -0 2", "0", "-0 nan" },
    { IEEE, "f32 rootn -8 3", "-2", "nan 2" },
    { IEEE, "f32 rootn 1 0", "nan", "1" },
    { IEEE, "f32 tgamma -2", "nan", "inf" },
    { IEEE, "f32 lgamma 2", "0", "-0 0x1p-30" },
    { IEEE, "f32 lgamma 3", .undefined = "0 nan" },
    { IEEE, "f32 fdim inf inf", "0", "nan -0" },
    { IEEE, "f32 maxmag -3 2", "-3", "2 3" },
    { IEEE, "f32 modf -inf", "-0", "0 nan" },
    { IEEE, "f32 half_sin 65537", .undefined = "7" },

    /* Results that depend on the type, integer results, and named alternatives. */
    { IEEE, "f32 fract -0x1p-60", "0x1.fffffep-1", "1" },
    { IEEE, "f16 fract -0x1p-20", "0x1.ffcp-1", "1" },
    { IEEE, "f16 isnormal 0x1p-15", "0", "1" },
    { IEEE, "f32 nextafter -0x1p-149 1", "-0", "0" },
    { IEEE, "f32 nextafter 0 -1", "-0x1p-149", "-0x1p-126 -0" },
    { LENIENT, "f32 nextafter 0 -1", "-0x1p-149", "0x1p-126", .deviating = "-0x1p-126" },
    { IEEE, "f32 ilogb 0", "-2147483648 -2147483647", "0 2147483647" },
    { IEEE, "f32 ilogb nan", "-2147483648 2147483647", "0 -2147483647" },
    { IEEE, "f32 frexp_exp 0x1p-149", "-148", "-149 0" },
    { IEEE, "f32 lgamma_r_sign -0.5", "-1", "1 0" },
    { IEEE, "f32 lgamma_r_sign -1.5", "1", "-1 0" },
    { IEEE, "f32 lgamma_r_sign -8388606.5", "-1", "1 0" },
    { IEEE, "f32 lgamma_r_sign -2", "0", "1 -1" },
    { IEEE, "f32 remquo_quo -261 2", "-2 -130", "2 126 -3 -10" },
    { IEEE, "f32 remquo_quo 1 0", "0", "128" },
    { IEEE, "f32 ldexp 1.5 -149", "0x1p-148", "0x1p-149" },
    { IEEE, "f64 ldexp 0x1p-1074 2147483647", "inf", "0" },
    { IEEE, "f32 mad 0x1.001p0 0x1.001p0 -0x1.002p0", "0x1p-24 0", "0x1p-25 -0" },
    { IEEE, "f32 isnotequal nan nan", "1", "0" },
    { IEEE, "f32 copysign 1 nan", "1 -1", "7 nan" },
    { IEEE, "f32 signbit bits:0x7fc00000", "0", "1" },
    { IEEE, "f32 signbit bits:0xffc00000", "1", "0" },
    { IEEE, "f64 signbit bits:0xfff0000000000001", "1", "0" },
    { IEEE, "f16 signbit bits:0xfe00", "1", "0" },
    { LENIENT, "f16 signbit bits:0xfe00", .undefined = "0 1" },
    { IEEE, "f32 nextafter 0 -0", "-0", "-0x1p-149", .deviating = "0" },

    /* Rounding, done once. */
    { IEEE, "f32 add 1 0x1p-24", "1", "0x1.000002p0" },
    { IEEE, "f32 add 0x1.000002p0 0x1p-24", "0x1.000004p0", "0x1.000002p0" },
    { IEEE, "f32 fma 0x1.001p0 0x1.001p0 0x1p-100", "0x1.002002p0", "0x1.002p0" },
    { IEEE, "f32 fma 0x1.001p0 0x1.001p0 -0x1.002p0", "0x1p-24", "0" },
    { IEEE, "f64 add 1 0x1p-1074", "1", "0x1.0000000000001p0" },
    { IEEE, "f32 round 0.5", "1", "0" },
    { IEEE, "f32 round 2.5", "3", "2" },
    { IEEE, "f32 rint 2.5", "2", "3" },
    { IEEE, "f32 round 0x1.fffffep-2", "0", "1 -0" },
    { IEEE, "f32 remainder 3 2", "-1", "1" },
    /* Ties that glibc 2.36 gives to the odd quotient. */
    { IEEE, "f64 remainder 0x1.2b948175a62cp+44 -0x1.eb11d2p+22", "-0x1.eb11d2p+21",
      "0x1.eb11d2p+21" },
    { IEEE, "f64 remainder -0x1.18181ee3f398p+34 -0x1.c5583cp+12", "-0x1.c5583cp+11",
      "0x1.c5583cp+11" },
    { TRUNCATING, "f16 add 1 0x1.8p-11", "", "0x1.004p0", .deviating = "1" },
    { TRUNCATING, "f16 add -1 -0x1.8p-11", "", "-0x1.004p0", .deviating = "-1" },
    { TRUNCATING, "f32 add 1 0x1.8p-24", "0x1.000002p0", "1" },
    /* The math functions round to nearest even whatever the operators do. */
    { TRUNCATING, "f16 ldexp 0x1.cp-22 -2", "0x1p-23", "0x1p-24" },
    { TRUNCATING, "f16 ldexp 1 20", "inf", "65504" },
    { TRUNCATING, "f16 exp 20", "inf", "65504" },
    { TRUNCATING, "f16 fdim 1 -0x1.8p-11", "0x1.004p0", .deviating = "1" },
    /* An unknown device rounds f16 to nearest or toward zero, but never just outward. */
    { LENIENT, "f16 add 1 0x1.8p-11", "0x1.004p0", .deviating = "1" },
    { LENIENT, "f16 add 1 0x1p-12", "1", "0x1.004p0" },
    { LENIENT, "f16 add 1 0x1p-11", "1", "0x1.004p0" },

    /* Overflow. */
    { IEEE, "f32 add " MAX32 " 0x1p103", "inf", MAX32 " nan" },
    { IEEE, "f32 add " MAX32 " 0x1.fffffep102", MAX32, "inf" },
    { IEEE, "f64 mul 0x1p1000 -0x1p1000", "-inf", "inf -0x1.fffffffffffffp1023" },
    { IEEE, "f32 div 0x1.fffffcp127 1", "inf " MAX32, "-inf nan" },
    { IEEE, "f32 div 0x1.fffffap127 1", MAX32, "inf" },
    { IEEE, "f32 exp2 128", "inf " MAX32, "0x1.fffff8p127" },
    { IEEE, "f32 exp 89", "inf", MAX32 " nan" },
    { IEEE, "f32 sinh -1e30", "-inf", "inf -" MAX32 },
    { IEEE, "f32 cosh 89", "2.2448064e38", "inf" },
    { TRUNCATING, "f16 mul 256 256", "", "inf", .deviating = "65504" },
    { LENIENT, "f16 mul 256 256", .undefined = "inf", .undefined_deviating = "0" },

    /* Flushing, where it is allowed and where it is not. */
    { LENIENT, "f32 mul 0x1p-100 0x1p-30", "0x1p-130", "0x1p-126", .deviating = "0 -0" },
    { IEEE, "f32 mul 0x1p-100 0x1p-30", "0x1p-130", "0" },
    { LENIENT, "f64 mul 0x1p-1000 0x1p-30", "0x1p-1030", "0" },
    { LENIENT, "f32 mul 0x1p-100 0x1p-26", "0x1p-126", "0" },
    { LENIENT, "f32 mul 0x1p-126 0x1.fffffep-1", "0x1p-126", .deviating = "0" },
    { LENIENT, "f32 add -0x1p-140 0", "-0x1p-140", .deviating = "0 -0" },
    { LENIENT, "f32 div 0x1.000004p-126 1", .deviating = "0" },
    { LENIENT, "f32 div 0x1.000006p-126 1", "", "0" },
    { LENIENT, "f32 log 0x1p-140", "-97.040605", "inf nan", .deviating = "-inf" },
    { IEEE, "f32 log 0x1p-140", "-97.040605", "-inf" },
    { LENIENT, "f32 ceil 0x1p-140", "1", "-1", .deviating = "0 -0" },
    { LENIENT, "f32 div 0x1p-140 0x1p-141", "2", "1", .deviating = "nan inf -inf 0 -0" },
    { LENIENT, "f32 copy 0x1p-140", "0x1p-140", "0" },
    { LENIENT, "f32 select 1 0x1p-140 -1", "0x1p-140", "0 1" },
    { IEEE, "f32 exp -1e30", "0 0x1.8p-148", "0x1p-147 1e-30" },

    /* Prescribed results and the sign of zero. */
    { LENIENT, "f32 sin -0", "-0", "0 -0x1p-149" },
    { LENIENT, "f32 cos 0", "1", "0x1.fffffep-1" },
    { LENIENT, "f32 log 1", "0", "-0 0x1p-149" },
    { LENIENT, "f32 ceil -0.5", "-0", "0" },
    { LENIENT, "f32 sub 1 1", "0", "-0" },
    { LENIENT, "f32 add -0 -0", "-0", "0" },
    { LENIENT, "f32 fmod -4 2", "-0", "0" },
    { LENIENT, "f64 remainder 0x1.6bb8f7d7c19e3p-893 -0x1p-1022", "0", "-0" },
    { IEEE, "f32 mul -0x1p-100 0x1p-100", "-0", "0" },
    { IEEE, "f32 abs -0", "0", "-0" },
    { IEEE, "f32 sqrt -0", "-0", "0 nan" },
    { IEEE, "f32 sqrt -1", "nan bits:0xffc00001", "inf 0 1" },
    { IEEE, "f32 rsqrt 0", "inf", "-inf " MAX32 },
    { IEEE, "f32 rsqrt -0", "-inf", "nan", .deviating = "inf" },
    { IEEE, "f32 atanh -1", "-inf", "nan" },
    { IEEE, "f32 tanh inf", "1", "0x1.fffffep-1 nan" },
    { IEEE, "f32 atan2 -0 -1", "-0x1.921fb6p1 -0x1.921fb2p1", "0x1.921fb6p1" },
    { IEEE, "f32 atan2 -0 0", "-0", "0 nan" },
    { IEEE, "f32 pow -1 1", "-1", "1 nan" },
    { IEEE, "f32 pow -4 0.5", "nan", "2 -2" },
    { IEEE, "f32 pow nan 0", "1", "nan" },
    { IEEE, "f32 pow bits:0x7f800001 0", "1 nan", "0" },
    { IEEE, "f32 pow 1 1e30", "1", "0x1.000002p0" },
    { IEEE, "f32 pow -1 inf", "1", "nan" },
    { IEEE, "f32 pow -0 -3", "-inf", "inf" },
    { IEEE, "f32 fmod 3 inf", "3", "nan" },

    /* Choices. */
    { IEEE, "f32 min 0 -0", "0 -0", "nan" },
    { IEEE, "f32 max -0 -1", "-0", "0" },
    { IEEE, "f32 max 0 -0", "0 -0" },
    { IEEE, "f32 max inf 1", .undefined = "inf", .undefined_deviating = "1" },
    { IEEE, "f32 max nan 1", .undefined = "1 nan" },
    { IEEE, "f32 clamp inf 0 1", "1", "inf 0" },
    { IEEE, "f32 clamp nan 0 1", "0", "nan 1" },
    { IEEE, "f32 clamp bits:0x7f800001 0 1", "0 1 nan", "0.5" },
    { IEEE, "f32 clamp 0 2 1", .undefined = "0 1 2" },
    { IEEE, "f32 isnan nan", "1", "0 -1" },
    { IEEE, "f32 isnan inf", "0", "1" },
    { IEEE, "bf16 add 1 1", .undefined = "2" },
};

static const VerdictRow embedded[] = {
    { IEEE, "f32 mul -0 1", "-0", .deviating = "0" },
    { IEEE, "f32 mul 0 1", "0", "-0" },
    { IEEE, "f64 mul -0 1", "-0", "0" },
    { TRUNCATING, "f32 ldexp 1 200", "inf", MAX32 },
    { TRUNCATING, "f32 fdim 1 -0x1.8p-24", "", "0x1.000002p0", .deviating = "1" },
    { LENIENT, "f32 add 1 0x1.8p-24", "0x1.000002p0", .deviating = "1" },
    { LENIENT, "f32 add 1 0x1p-25", "1", "0x1.000002p0" },
    /* Without CL_FP_INF_NAN, only f32's operators are excused, but all of f16 is. */
    { LENIENT, "f32 add inf 1", .undefined = "inf", .undefined_deviating = "7" },
    { LENIENT, "f32 mul 1e30 1e30", .undefined = "inf", .undefined_deviating = "7" },
    { LENIENT, "f32 div 0 0", .undefined = "nan", .undefined_deviating = "7" },
    { LENIENT, "f32 isless nan 1", .undefined = "0", .undefined_deviating = "1" },
    { LENIENT, "f32 isless -inf 1", "1", "0" },
    { LENIENT, "f32 isnan nan", "1", "0" },
    { LENIENT, "f32 exp -inf", "0", "7 -0" },
    { LENIENT, "f32 log 0", "-inf", "nan -" MAX32 },
    { LENIENT, "f32 sqrt -1", "nan", "0" },
    { LENIENT, "f32 fma inf 1 1", "inf", "7" },
    { LENIENT, "f32 select inf 1 0", "inf", "7" },
    { LENIENT, "f16 exp -inf", .undefined = "0", .undefined_deviating = "7" },
    { IEEE, "f16 exp -inf", "0", "7" },
    { LENIENT, "f64 sqrt -1", "nan", "0" },
    { LENIENT, "f16 copy 0x1p-20", "0x1p-20", .deviating = "0" },
    { IEEE, "f32 div 3 2", "0x1.800004p0", "0x1.800008p0", .deviating = "0x1.800006p0" },
};

static const VerdictRow cuda[] = {
    /* Operators are IEEE's, whatever portable would allow. */
    { LENIENT, "f32 div 3 2", "1.5", "0x1.800002p0" },
    { LENIENT, "f32 mul 0x1p-100 0x1p-30", "0x1p-130", "0" },
    { LENIENT, "bf16 add 1 0x1.8p-8", "0x1.02p0", "1" },
    { LENIENT, "f32 max nan 1", "1", "nan" },
    { LENIENT, "f32 signbit bits:0xffc00000", .undefined = "0 1" },
    /* Only the 16-bit functions order the zeros. */
    { LENIENT, "f16 max -0 0", "0", "-0" },
    { LENIENT, "f16 fmax 0 -0", "0", "-0" },
    { LENIENT, "bf16 min 0 -0", "-0", "0" },
    { LENIENT, "f32 max -0 0", "0 -0" },
    /* Steps are not ulps: two steps above 2 are four ulps. */
    { LENIENT, "f32 exp2 1", "0x1.fffffcp0 0x1.000002p1", "0x1.fffff8p0 0x1.000006p1",
      .deviating = "0x1.fffffap0 0x1.000004p1" },
    { LENIENT, "f16 sqrt 2.25", "1.5", "0x1.808p0", .deviating = "0x1.804p0" },
    { LENIENT, "bf16 exp2 1", "2", "0x1.04p1", .deviating = "0x1.02p1" },
    { LENIENT, "f32 exp2 128", "inf " MAX32, "0x1.fffff8p127" },
    { LENIENT, "f32 exp 1000", "inf", MAX32 },
    { LENIENT, "f64 sinh -1000", "-inf", "-0x1.fffffffffffffp1023" },
    { LENIENT, "f32 sin -0", "-0", "0" },
    { LENIENT, "f32 rsqrt -0", "-inf", "inf" },
    { LENIENT, "f32 sinpi 1", "0", .deviating = "-0" },
    { LENIENT, "f32 sinpi 0", "0", "-0" },
    { LENIENT, "f32 ilogb nan", "-2147483648", "0", .deviating = "2147483647" },
    { LENIENT, "f8e4m3fn copy 448", "448", "416 nan" },
    { LENIENT, "f8e4m3fnuz copy nan", "bits:0x80", "0" },
    { LENIENT, "f8e5m2 add 1 1", .undefined = "2 3" },
};

static const VerdictRow hip[] = {
    { IEEE, "f32 div 3 2", "1.5", "0x1.800006p0", .deviating = "0x1.800004p0" },
    { IEEE, "f32 add 1 0x1p-24", "1", "0x1.000002p0" },
    { LENIENT, "f32 mul 0x1p-100 0x1p-30", "0x1p-130", .deviating = "0" },
    { IEEE, "f32 mul 0x1p-100 0x1p-30", "0x1p-130", "0" },
    { LENIENT, "f16 mul 0x1p-10 0x1p-10", "0x1p-20", "0" },
    { LENIENT, "f32 copy 0x1p-140", "0x1p-140", "0" },
    { IEEE, "f32 max nan 1", "1 nan", "0" },
    { IEEE, "f32 tanh 46", "1", "nan" },
    { IEEE, "f32 cospi 0.5", "0", .deviating = "-0" },
    { IEEE, "f32 frexp_exp inf", .undefined = "0", .undefined_deviating = "5" },
    { IEEE, "f32 remquo_quo 100 1", "100", "5", .deviating = "4" },
    { IEEE, "f64 sqrt 2", "0x1.6a09e667f3bcdp0", .deviating = "0x1.6a09e667f3bcep0" },
    { IEEE, "f32 lgamma 5", "3.1780539", .deviating = "1000" },
};

static const VerdictRow portable[] = {
    { LENIENT, "f32 mul 0x1p-100 0x1p-30", "0x1p-130", "0" },
    { LENIENT, "f32 max inf 1", "inf", "1 nan" },
    { LENIENT, "f32 min 1 nan", "1 nan", "0" },
    { LENIENT, "f32 rsqrt -0", "-inf", "inf" },
    { LENIENT, "f16 tanh 12", "1", "nan" },
    { LENIENT, "bf16 exp2 1", "0x1.fcp0 0x1.02p1", "0x1.fap0 0x1.04p1" },
};

#define TABLE_TEST(name, contract, rows)                                                           \
    START_TEST(name)                                                                               \
    {                                                                                              \
        check_verdicts(&(contract), &(rows)[_i]);                                                  \
    }                                                                                              \
    END_TEST

TABLE_TEST(opencl_verdicts, contract_opencl, opencl)
TABLE_TEST(embedded_verdicts, contract_opencl_embedded, embedded)
TABLE_TEST(cuda_verdicts, contract_cuda, cuda)
TABLE_TEST(hip_verdicts, contract_hip, hip)
TABLE_TEST(portable_verdicts, contract_portable, portable)

START_TEST(vector_truth_is_all_ones)
{
    Judge judge;
    judge_init(&judge, &contract_opencl, operation_find("isnan"), DTYPE_F16, ieee_traits(DTYPE_F16),
               -1);
    const uint64_t nan[MAX_OPERANDS] = { 0x7e00 };
    ck_assert_int_eq(judge_exactly(&judge, nan, UINT32_MAX).verdict, VERDICT_ALLOWED);
    ck_assert_int_eq(judge_exactly(&judge, nan, 1).verdict, VERDICT_FORBIDDEN);
}
END_TEST

/* On a device that may flush. Each result is allowed by itself. */
static const struct {
    const char *calls[2], *results[2];
    bool agree;
} result_pairs[] = {
    { { "f32 frexp 0x1p-140", "f32 frexp_exp 0x1p-140" }, { "0.5", "-139" }, true },
    { { "f32 frexp 0x1p-140", "f32 frexp_exp 0x1p-140" }, { "-0", "0" }, true },
    { { "f32 frexp 0x1p-140", "f32 frexp_exp 0x1p-140" }, { "0.5", "0" }, false },
    { { "f32 frexp 0x1p-140", "f32 frexp_exp 0x1p-140" }, { "0", "-139" }, false },
    { { "f32 fract -0x1p-140", "f32 fract_floor -0x1p-140" }, { "0x1.fffffep-1", "-1" }, true },
    { { "f32 fract -0x1p-140", "f32 fract_floor -0x1p-140" }, { "0", "-1" }, false },
    { { "f32 modf -0x1p-140", "f32 modf_trunc -0x1p-140" }, { "0", "-0" }, true },
    { { "f32 modf -0x1p-140", "f32 modf_trunc -0x1p-140" }, { "-0x1p-140", "0" }, false },
    { { "f32 remquo 0x7p-140 0x2p-140", "f32 remquo_quo 0x7p-140 0x2p-140" }, { "0", "4" }, true },
    { { "f32 remquo 0x7p-140 0x2p-140", "f32 remquo_quo 0x7p-140 0x2p-140" },
      { "nan", "4" },
      false },
    { { "f32 lgamma_r 0x1p-140", "f32 lgamma_r_sign 0x1p-140" }, { "inf", "0" }, true },
    { { "f32 lgamma_r 0x1p-140", "f32 lgamma_r_sign 0x1p-140" }, { "97", "0" }, false },
};

START_TEST(two_results_come_from_the_same_operands)
{
    Judge judges[2];
    uint64_t operands[MAX_OPERANDS], results[2];
    for (unsigned i = 0; i < 2; i++) {
        prepare_call(&contract_opencl, LENIENT, result_pairs[_i].calls[i], &judges[i], operands);
        ck_assert(value_parse(operation_result_type(judges[i].op, DTYPE_F32),
                              result_pairs[_i].results[i], &results[i], NULL));
        ck_assert_int_ne(judge_exactly(&judges[i], operands, results[i]).verdict,
                         VERDICT_FORBIDDEN);
    }
    ck_assert(judge_results_agree((const Judge *[]){ &judges[0], &judges[1] }, operands, results) ==
              result_pairs[_i].agree);
}
END_TEST

Suite *unit_verdicts(void)
{
    TCase *tests;
    Suite *suite = suite_with_case("verdicts", &tests);
    tcase_add_loop_test(tests, opencl_verdicts, 0, G_N_ELEMENTS(opencl));
    tcase_add_loop_test(tests, embedded_verdicts, 0, G_N_ELEMENTS(embedded));
    tcase_add_loop_test(tests, cuda_verdicts, 0, G_N_ELEMENTS(cuda));
    tcase_add_loop_test(tests, hip_verdicts, 0, G_N_ELEMENTS(hip));
    tcase_add_loop_test(tests, portable_verdicts, 0, G_N_ELEMENTS(portable));
    tcase_add_loop_test(tests, two_results_come_from_the_same_operands, 0,
                        G_N_ELEMENTS(result_pairs));
    tcase_add_test(tests, vector_truth_is_all_ones);
    return suite;
}
