/* The published figures, held against errors that are measured here with MPFR alone. */
#include "references/contracts/opencl.h"
#include "tests/unit/support.h"

typedef struct {
    const Contract *contract;
    const char *operators;
    double ulps[3]; /* f16, f32, f64; 0 where the bound is of another kind */
} Figures;

static const Figures figures[] = {
    { &contract_opencl, "div", { 1, 2.5, 0 } },
    { &contract_opencl, "sqrt", { 1.5, 3, 0 } },
    { &contract_opencl, "rsqrt", { 1, 2, 2 } },
    { &contract_opencl, "sin cos asin acos sinh cosh asinh acosh", { 2, 4, 4 } },
    { &contract_opencl, "tan", { 2.5, 5, 5 } },
    { &contract_opencl, "atan tanh atanh", { 2, 5, 5 } },
    { &contract_opencl, "atan2", { 2, 6, 6 } },
    { &contract_opencl, "exp exp2 log log2", { 2, 3, 3 } },
    { &contract_opencl, "pow erf", { 4, 16, 16 } },
    { &contract_opencl, "cbrt log1p", { 2, 2, 2 } },
    { &contract_opencl, "exp10 expm1 log10", { 2, 3, 3 } },
    { &contract_opencl, "sinpi cospi hypot sincos sincos_cos", { 2, 4, 4 } },
    { &contract_opencl, "acospi asinpi atanpi", { 2, 5, 5 } },
    { &contract_opencl, "atan2pi tanpi", { 2, 6, 6 } },
    { &contract_opencl, "powr erfc tgamma", { 4, 16, 16 } },
    { &contract_opencl_embedded, "cbrt", { 2, 4, 4 } },
    { &contract_opencl_embedded, "exp10 expm1 hypot log10 log1p", { 3, 4, 4 } },
    { &contract_opencl_embedded, "div", { 1, 3, 3 } },
    { &contract_opencl_embedded, "sqrt", { 1.5, 4, 4 } },
    { &contract_opencl_embedded, "rsqrt", { 1, 4, 4 } },
    { &contract_opencl_embedded, "sin cos", { 2, 4, 4 } },
    { &contract_opencl_embedded, "asin acos sinh cosh asinh acosh", { 3, 4, 4 } },
    { &contract_opencl_embedded, "exp exp2 log log2", { 3, 4, 4 } },
    { &contract_opencl_embedded, "tan atan tanh atanh", { 3, 5, 5 } },
    { &contract_opencl_embedded, "atan2", { 3, 6, 6 } },
    { &contract_opencl_embedded, "pow", { 5, 16, 16 } },
    { &contract_opencl_embedded, "erf", { 4, 16, 16 } },
    { &contract_opencl_fast, "acos asin atan", { 0, 4096 } },
    { &contract_opencl_fast, "div", { 0, 2.5 } },
    { &contract_opencl_fast, "sqrt", { 0, 3 } },
    { &contract_opencl_fast, "exp10 cosh cbrt", { 0, 8192 } },
    { &contract_opencl_embedded_fast, "div", { 0, 3 } },
    { &contract_opencl_embedded_fast, "sqrt", { 0, 4 } },
    { &contract_portable, "rsqrt", { 1, 2, 2 } },
    { &contract_portable, "exp log", { 2, 3, 3 } },
    { &contract_hip, "sin cos", { 2, 4, 4 } },
    { &contract_hip, "pow erf", { 4, 16, 16 } },
    { &contract_vulkan, "div", { 2.5, 2.5, 2.5 * 0x1p29 } },
    { &contract_vulkan, "rsqrt", { 2, 2, 2 * 0x1p29 } },
    { &contract_vulkan, "atan atan2", { 5, 4096, 0 } },
};

/* Counted in steps from the rounded result. */
static const Figures cuda_figures[] = {
    { &contract_cuda, "add sub mul div fma sqrt fmod remainder", { 0, 0, 0 } },
    { &contract_cuda, "rsqrt exp exp2 tanh", { 0, 2, 1 } },
    { &contract_cuda, "log log2", { 0, 1, 1 } },
    { &contract_cuda, "sin cos", { 0, 2, 2 } },
    { &contract_cuda, "asin acos atan erf", { 1, 2, 2 } },
    { &contract_cuda, "cosh", { 1, 2, 1 } },
    { &contract_cuda, "atan2 sinh atanh", { 1, 3, 2 } },
    { &contract_cuda, "tan pow", { 1, 4, 2 } },
    { &contract_cuda, "asinh", { 1, 3, 3 } },
    { &contract_cuda, "acosh", { 1, 4, 3 } },
};

typedef void Probe(const Judge *judge, const uint64_t *operands, mpfr_srcptr exact, double figure);

/* The result's rounded value, at the type's precision. */
static double rounded(Dtype type, mpfr_srcptr exact)
{
    mpfr_t narrow;
    mpfr_init2(narrow, dtypes[type].precision);
    mpfr_set(narrow, exact, MPFR_RNDN);
    double value = mpfr_get_d(narrow, MPFR_RNDN);
    mpfr_clear(narrow);
    return value;
}

static void probe_ulps(const Judge *judge, const uint64_t *operands, mpfr_srcptr exact, double ulps)
{
    MPFR_DECL_INIT(error, 256);
    Dtype type = judge->type;
    long exponent = mpfr_get_exp(exact) - (mpfr_min_prec(exact) == 1);
    double ulp = ldexp(1, (int)exponent - dtypes[type].precision);
    for (int side = -1; side <= 1; side += 2) {
        double edge = dtype_round(type, rounded(type, exact) + side * ulps * ulp, ROUND_DOWN);
        for (int step = -3; step <= 3; step++) {
            double got = dtype_step(type, edge, step);
            mpfr_sub_d(error, exact, got, MPFR_RNDN);
            mpfr_abs(error, error, MPFR_RNDN);
            bool within = mpfr_cmp_d(error, ulps * ulp) <= 0;
            Ruling ruling = judge_exactly(judge, operands, nearest_bits(type, got));
            REQUIRE(ruling.verdict == (within ? VERDICT_ALLOWED : VERDICT_FORBIDDEN) &&
                        fabs(ruling.error - mpfr_get_d(error, MPFR_RNDN) / ulp) < 1e-6,
                    "%s %s of %#" PRIx64 " = %a is %s at %g ulp", dtypes[type].name,
                    judge->op->name, operands[0], got, verdict_names[ruling.verdict], ruling.error);
        }
    }
}

/* Under an advisory figure, a value deviates or is forbidden just when it misses that figure or
 * the portable one. */
static void probe_steps(const Judge *judge, const uint64_t *operands, mpfr_srcptr exact,
                        double steps)
{
    Dtype type = judge->type;
    Judge portable;
    judge_init(&portable, &contract_portable, judge->op, type, ieee_traits(type), 1);
    bool is_ieee = operation_in(judge->op, OPS(OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_FMA)) ||
                   (operation_in(judge->op, OPS(OP_SQRT)) && type != DTYPE_F16);
    for (int step = -6; step <= 6; step++) {
        uint64_t got = nearest_bits(type, dtype_step(type, rounded(type, exact), step));
        bool documented = abs(step) <= steps;
        bool is_portable = judge_exactly(&portable, operands, got).verdict == VERDICT_ALLOWED;
        bool forbidden = !documented && (is_ieee || !is_portable);
        Ruling ruling = judge_exactly(judge, operands, got);
        REQUIRE(ruling.verdict == (forbidden ? VERDICT_FORBIDDEN : VERDICT_ALLOWED) &&
                    ruling.deviates == (!forbidden && !(documented && is_portable)),
                "%s %s of %#" PRIx64 " is %s %d steps off", dtypes[type].name, judge->op->name,
                operands[0], verdict_names[ruling.verdict], step);
    }
}

static void probe_operator(const Contract *contract, const Operation *op, Dtype type, Probe *probe,
                           double figure)
{
    MPFR_DECL_INIT(exact, 256);
    Judge judge;
    judge_init(&judge, contract, op, type, ieee_traits(type), 1);
    Random random = random_for(5, op->name);
    for (int probed = 0; probed < 30;) {
        uint64_t operands[MAX_OPERANDS] = { 0 };
        double x[MAX_OPERANDS] = { 0 };
        for (unsigned i = 0; i < op->arity; i++)
            operands[i] = nearest_bits(type, 6 * random_fraction(&random) - 3);
        judge_decode(&judge, operands, x);
        operation_exact_at(op, type, exact, x, MPFR_RNDN);
        if (mpfr_regular_p(exact) && labs(mpfr_get_exp(exact)) < 10 && x[0] != 1) {
            probe(&judge, operands, exact, figure);
            probed++;
        }
    }
}

static void probe_row(const Figures *row, Probe *probe)
{
    const Dtype types[] = { DTYPE_F16, DTYPE_F32, DTYPE_F64 };
    g_auto(GStrv) names = g_strsplit(row->operators, " ", -1);
    for (char **name = names; *name; name++) {
        for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
            if (row->ulps[i] > 0 || probe == probe_steps)
                probe_operator(row->contract, operation_find(*name), types[i], probe, row->ulps[i]);
        }
    }
}

START_TEST(ulp_bounds_end_at_their_figures)
{
    probe_row(&figures[_i], probe_ulps);
}
END_TEST

START_TEST(step_bounds_end_at_their_figures)
{
    probe_row(&cuda_figures[_i], probe_steps);
}
END_TEST

Suite *unit_figures(void)
{
    TCase *tests;
    Suite *suite = suite_with_case("figures", &tests);
    tcase_add_loop_test(tests, ulp_bounds_end_at_their_figures, 0, G_N_ELEMENTS(figures));
    tcase_add_loop_test(tests, step_bounds_end_at_their_figures, 0, G_N_ELEMENTS(cuda_figures));
    return suite;
}
