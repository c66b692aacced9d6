/* Explanations say what the judge would accept, no more and no less. */
#include "base/value_text.h"
#include "references/judge/explain.h"
#include "tests/unit/support.h"

#include <fenv.h>

static const struct {
    const Contract *contract;
    DeviceKind device;
    const char *call, *shown, *exact, *allowed, *bound;
} rows[] = {
    { &contract_opencl, IEEE, "f32 sqrt 2", "sqrt(0x1p+1)", "0x1.6a09e667f3bcc908b2...p+0",
      "[0x1.6a09e2p+0, 0x1.6a09ecp+0]", "3 ulp" },
    { &contract_opencl, IEEE, "f32 sin -0", "sin(-0)", "-0", "-0", "a prescribed result" },
    { &contract_opencl, IEEE, "f32 sqrt -1", "sqrt(-0x1p+0)", "nan", "nan", "a prescribed result" },
    { &contract_opencl, IEEE, "f32 exp 1e30", "exp(0x1.93e594p+99)", "(above 0x1p+1200)", "inf",
      "3 ulp" },
    { &contract_opencl, LENIENT, "f32 mul 0x1p-100 0x1.8p-30", "mul(0x1p-100, 0x1.8p-30)",
      "0x1.8p-130", "[-0, 0] or 0x1.8p-130", "correct rounding" },
    { &contract_opencl, IEEE, "f64 mul 0x1p-1070 2", "mul(0x0.000000000001p-1022, 0x1p+1)",
      "0x1p-1069", "0x0.000000000002p-1022", "correct rounding" },
    { &contract_opencl, IEEE, "f32 isnan nan", "isnan(nan)", "0x1p+0", "1", "a prescribed result" },
    { &contract_vulkan, IEEE, "f32 sin 0", "sin(0)", "0", "[-0x1p-11, 0x1p-11]",
      "an absolute error of 2^-11" },
    { &contract_vulkan, IEEE, "f32 round 2.5", "round(0x1.4p+1)", "0x1.8p+1", "0x1p+1 or 0x1.8p+1",
      "correct rounding" },
    { &contract_vulkan, IEEE, "f32 pow -1 1", "pow(-0x1p+0, 0x1p+0)", "-0x1p+0", "any value",
      "no promise" },
};

START_TEST(known_rulings_read_well_in_any_host_mode)
{
    Judge judge;
    uint64_t operands[MAX_OPERANDS];
    prepare_call(rows[_i].contract, rows[_i].device, rows[_i].call, &judge, operands);
    disturb_host(FE_DOWNWARD);
    g_auto(Explanation) explanation = explain(&judge, operands, 0);
    fesetenv(FE_DFL_ENV);
    ck_assert_str_eq(explanation.call, rows[_i].shown);
    ck_assert_str_eq(explanation.got, "0");
    ck_assert_str_eq(explanation.exact, rows[_i].exact);
    ck_assert_str_eq(explanation.allowed, rows[_i].allowed);
    ck_assert_str_eq(explanation.bound, rows[_i].bound);
    ck_assert_ptr_nonnull(explanation.clause);
}
END_TEST

/* Orders f16 patterns, with -0 below +0 and every NaN at one place past the end. */
static int rank_of(uint64_t bits)
{
    int size = (int)(bits & 0x7fff);
    return size > 0x7c00 ? 0xffff : bits & 0x8000 ? 0x7fff - size : 0x8000 + size;
}

static int rank_of_text(const char *text)
{
    uint64_t bits = 0;
    REQUIRE(value_parse(DTYPE_F16, text, &bits, NULL), "'%s' is no value", text);
    return rank_of(bits);
}

static void check_allowed_set(const Judge *judge, const uint64_t *operands)
{
    g_auto(Explanation) explanation = explain(judge, operands, 0);
    if (explanation.ruling.verdict == VERDICT_UNDEFINED)
        return;
    g_autofree bool *listed = g_new0(bool, 0x10000);
    g_auto(GStrv) runs = g_strsplit(explanation.allowed, " or ", -1);
    for (char **run = runs; *run; run++) {
        g_auto(GStrv) ends = g_strsplit(g_strstrip(g_strdelimit(*run, "[]", ' ')), ", ", 2);
        int last = rank_of_text(ends[ends[1] ? 1 : 0]);
        for (int rank = rank_of_text(ends[0]); rank <= last; rank++)
            listed[rank] = true;
    }
    /* Every value beside the end of a run, and a sample of the rest. */
    for (uint64_t bits = 0; bits <= 0xffff; bits++) {
        int rank = rank_of(bits);
        bool at_end =
            rank < 0xffff && (listed[rank] != listed[rank - 1] || listed[rank] != listed[rank + 1]);
        if (at_end || bits % 256 == 0)
            REQUIRE(listed[rank] == (fast_ruling(judge, operands, bits).verdict == VERDICT_ALLOWED),
                    "%s: %s allows %s, which is wrong at %#" PRIx64, judge->own.contract->name,
                    explanation.call, explanation.allowed, bits);
    }
}

START_TEST(the_allowed_set_is_the_judges)
{
    const Operation *op = &operations[_i];
    Random random = random_for(9, op->name);
    for (const Contract *const *contract = contracts; *contract; contract++) {
        Judge judge;
        judge_init(&judge, *contract, op, DTYPE_F16, (*contract)->most_lenient(DTYPE_F16), 1);
        for (int i = 0; i < 20; i++) {
            uint64_t operands[MAX_OPERANDS];
            draw_operands(&random, op, DTYPE_F16, operands);
            check_allowed_set(&judge, operands);
        }
    }
}
END_TEST

Suite *unit_explain(void)
{
    TCase *tests;
    Suite *suite = suite_with_case("explain", &tests);
    tcase_add_loop_test(tests, known_rulings_read_well_in_any_host_mode, 0, G_N_ELEMENTS(rows));
    for (int i = 0; i < math_operation_count(); i++) {
        if (operation_result_type(&operations[i], DTYPE_F16) == DTYPE_F16)
            add_long_loop(tests, the_allowed_set_is_the_judges, i, i + 1);
    }
    return suite;
}
