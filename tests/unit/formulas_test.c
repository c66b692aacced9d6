/* A simulated Vulkan device computes each inherited function by its formula, with every step as
 * wrong as that step may be. The judge must never forbid what comes out. */
#include "tests/unit/support.h"

typedef struct {
    Dtype type;
    Random random;
    bool lost; /* it met an infinity, a NaN or a step without a bound */
} Simulation;

static bool coin(Simulation *s)
{
    return random_below(&s->random, 2);
}

/* Mostly an end of the range. The reach is trimmed so that the host's libm cannot matter. */
static double within(Simulation *s, double exact, double reach)
{
    double share = random_below(&s->random, 4) ? 1 - 0x1p-20 : random_fraction(&s->random);
    bool up = coin(s);
    double value =
        dtype_round(s->type, exact + (up ? reach : -reach) * share, up ? ROUND_DOWN : ROUND_UP);
    if (fabs(value - exact) > reach)
        value = dtype_round(s->type, exact, ROUND_NEAREST_EVEN);
    s->lost |= !(fabs(exact) + reach <= dtypes[s->type].max);
    return fabs(value) < dtypes[s->type].min_normal && coin(s) ? 0 : value;
}

static double ulps(Simulation *s, double exact, double count)
{
    return within(s, exact, count * dtype_gap(s->type, exact * (1 - 0x1p-40)));
}

static double either(Simulation *s, double exact)
{
    return within(s, dtype_round(s->type, exact, coin(s) ? ROUND_UP : ROUND_DOWN), 0);
}

static double by_type(const Simulation *s, double f16, double f32)
{
    return s->type == DTYPE_F16 ? f16 : f32;
}

static double divide(Simulation *s, double a, double b)
{
    double normal = dtypes[s->type].min_normal;
    s->lost |= fabs(b) < normal || fabs(b) > 1 / normal;
    return ulps(s, a / b, 2.5);
}

static double exponential(Simulation *s, double (*function)(double), double x)
{
    return ulps(s, function(x), by_type(s, 1, 3) + 2 * fabs(x));
}

static double logarithm(Simulation *s, double (*function)(double), double x)
{
    return x >= 0.5 && x <= 2 ? within(s, function(x), by_type(s, 0x1p-7, 0x1p-21))
                              : ulps(s, function(x), 3);
}

static double sim_fma(Simulation *s, const double *x)
{
    return either(s, (coin(s) ? x[0] * x[1] : either(s, x[0] * x[1])) + x[2]);
}

static double root(Simulation *s, double x)
{
    return divide(s, 1, ulps(s, 1 / sqrt(x), 2));
}

static double root_of_fma(Simulation *s, double a, double b, double c)
{
    return root(s, sim_fma(s, (double[]){ a, b, c }));
}

static double sim_sqrt(Simulation *s, const double *x)
{
    return root(s, x[0]);
}

static double sim_fmod(Simulation *s, const double *x)
{
    return sim_fma(s, (double[]){ -x[1], trunc(divide(s, x[0], x[1])), x[0] });
}

static double sim_pow(Simulation *s, const double *x)
{
    return exponential(s, exp2, either(s, x[1] * logarithm(s, log2, x[0])));
}

static double sim_tan(Simulation *s, const double *x)
{
    double reach = by_type(s, 0x1p-7, 0x1p-11), sine = within(s, sin(x[0]), reach);
    s->lost |= fabs(x[0]) > G_PI;
    return divide(s, sine, within(s, cos(x[0]), reach));
}

static double sim_asin(Simulation *s, const double *x)
{
    return ulps(s, atan2(x[0], root_of_fma(s, -x[0], x[0], 1)), by_type(s, 5, 4096));
}

static double sim_acos(Simulation *s, const double *x)
{
    return ulps(s, atan2(root_of_fma(s, -x[0], x[0], 1), x[0]), by_type(s, 5, 4096));
}

static double hyperbolic(Simulation *s, double x, double sign)
{
    double rising = exponential(s, exp, x), falling = exponential(s, exp, -x);
    return either(s, either(s, rising + sign * falling) / 2);
}

static double sim_sinh(Simulation *s, const double *x)
{
    return hyperbolic(s, x[0], -1);
}

static double sim_cosh(Simulation *s, const double *x)
{
    return hyperbolic(s, x[0], 1);
}

static double sim_tanh(Simulation *s, const double *x)
{
    double sine = sim_sinh(s, x);
    return divide(s, sine, sim_cosh(s, x));
}

static double sim_asinh(Simulation *s, const double *x)
{
    return logarithm(s, log, either(s, x[0] + root_of_fma(s, x[0], x[0], 1)));
}

static double sim_acosh(Simulation *s, const double *x)
{
    return logarithm(s, log, either(s, x[0] + root_of_fma(s, x[0], x[0], -1)));
}

static double sim_atanh(Simulation *s, const double *x)
{
    double above = either(s, 1 + x[0]);
    return either(s, logarithm(s, log, divide(s, above, either(s, 1 - x[0]))) / 2);
}

static const struct {
    const char *name;
    double (*run)(Simulation *s, const double *x);
} formulas[] = {
    { "fma", sim_fma },     { "sqrt", sim_sqrt }, { "fmod", sim_fmod },   { "pow", sim_pow },
    { "tan", sim_tan },     { "asin", sim_asin }, { "acos", sim_acos },   { "sinh", sim_sinh },
    { "cosh", sim_cosh },   { "tanh", sim_tanh }, { "asinh", sim_asinh }, { "acosh", sim_acosh },
    { "atanh", sim_atanh },
};

START_TEST(a_legal_device_is_never_failed)
{
    const Operation *op = operation_find(formulas[_i / 2].name);
    Simulation s = { _i % 2 ? DTYPE_F16 : DTYPE_F32, random_for(6, op->name) };
    Judge judge;
    judge_init(&judge, &contract_vulkan, op, s.type, contract_vulkan.most_lenient(s.type), 1);
    int allowed = 0;
    for (int i = 0; i < 20000; i++) {
        uint64_t operands[MAX_OPERANDS];
        double x[MAX_OPERANDS] = { 0 };
        draw_operands(&s.random, op, s.type, operands);
        judge_decode(&judge, operands, x);
        s.lost = false;
        double got = formulas[_i / 2].run(&s, x);
        Verdict verdict = fast_ruling(&judge, operands, nearest_bits(s.type, got)).verdict;
        REQUIRE(s.lost ? verdict == VERDICT_UNDEFINED : verdict != VERDICT_FORBIDDEN,
                "%s %s(%a, %a, %a) = %a%s", dtypes[s.type].name, op->name, x[0], x[1], x[2], got,
                s.lost ? ", where nothing is promised" : "");
        allowed += verdict == VERDICT_ALLOWED;
    }
    ck_assert_int_gt(allowed, 2000);
}
END_TEST

Suite *unit_formulas(void)
{
    TCase *tests;
    Suite *suite = suite_with_case("formulas", &tests);
    add_long_loop(tests, a_legal_device_is_never_failed, 0, 2 * G_N_ELEMENTS(formulas));
    return suite;
}
