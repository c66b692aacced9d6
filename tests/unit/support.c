#include "tests/unit/support.h"

#include "base/value_text.h"

#include <fenv.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

Suite *suite_with_case(const char *name, TCase **tests)
{
    Suite *suite = suite_create(name);
    *tests = tcase_create(name);
    suite_add_tcase(suite, *tests);
    return suite;
}

const Contract *const *every_contract(void)
{
    static const Contract *all[16];
    size_t count = 0;
    for (const Contract *const *contract = contracts; *contract; contract++)
        all[count++] = *contract;
    for (const Contract *const *contract = contracts; *contract; contract++) {
        if ((*contract)->fast)
            all[count++] = (*contract)->fast;
    }
    return all;
}

const Contract *draw_contract(Random *random)
{
    const Contract *const *all = every_contract();
    size_t count = 0;
    while (all[count])
        count++;
    return all[random_below(random, count)];
}

FloatTraits draw_traits(Random *random, const Contract *contract, Dtype type)
{
    const FloatTraits traits[] = { ieee_traits(type),
                                   ieee_traits(type),
                                   contract->most_lenient(type),
                                   contract->most_lenient(type),
                                   { false, true, ROUND_TOWARD_ZERO } };
    FloatTraits drawn = traits[random_below(random, G_N_ELEMENTS(traits))];
    drawn.names_fast_math = contract == &contract_vulkan && random_below(random, 3);
    return drawn;
}

unsigned range_rounds(unsigned usual)
{
    const char *asked = g_getenv("RANGE_ROUNDS");
    return asked ? (unsigned)g_ascii_strtoull(asked, NULL, 10) : usual;
}

bool same_counts(const ErrorStats *fast, const ErrorStats *slow)
{
    return fast->checked == slow->checked && fast->forbidden == slow->forbidden &&
           fast->undefined == slow->undefined && fast->deviates == slow->deviates &&
           !fast->worst_forbidden.count == !fast->forbidden &&
           !fast->worst_deviating.count == !fast->deviates;
}

int math_operation_count(void)
{
    int count = 0;
    for (int i = 0; i < OPERATION_COUNT; i++) {
        if (operation_is_math(&operations[i]))
            g_assert_cmpint(i, ==, count++);
    }
    return count;
}

void add_long_loop(TCase *tests, const TTest *test, int first, int end)
{
    const char *thinning = getenv("UNIT_THINNING");
    long stride = thinning ? strtol(thinning, NULL, 10) : 1;
    for (int i = first; i < end; i++) {
        if (stride <= 1 || i % stride == 0)
            tcase_add_loop_test(tests, test, i, i + 1);
    }
}

bool same_value(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

uint64_t nearest_bits(Dtype type, double value)
{
    return dtype_encode(type, value, ROUND_NEAREST_EVEN);
}

static double draw_edge(Random *random, Dtype type)
{
    const DtypeInfo *info = &dtypes[type];
    const double edges[] = { 0,
                             0.5,
                             1,
                             1.5,
                             2,
                             3,
                             4,
                             G_PI_2,
                             G_PI,
                             INFINITY,
                             NAN,
                             info->max,
                             info->min_normal,
                             1 / info->min_normal,
                             sqrt(info->max),
                             sqrt(info->min_normal),
                             log(info->max),
                             log2(info->max),
                             log(info->min_normal),
                             info->min_exponent,
                             dtype_gap(type, 1),
                             dtype_gap(type, 1) / 2,
                             0x1p-11,
                             0x1p-46,
                             709,
                             710 };
    double edge = edges[random_below(random, G_N_ELEMENTS(edges))];
    edge = dtype_round(type, edge, ROUND_NEAREST_EVEN);
    if (isnan(edge) || random_below(random, 2))
        return edge;
    return dtype_step(type, edge, (int64_t)random_below(random, 7) - 3);
}

uint64_t draw_value(Random *random, Dtype type)
{
    if (!dtype_is_float(type))
        return random_below(random, 4) == 0
                   ? 0
                   : (uint64_t)((int64_t)random_bits(random) >> (63 - random_below(random, 32))) &
                         dtype_mask(type);
    double sign = random_below(random, 3) ? 1 : -1, fraction = random_fraction(random);
    switch (random_below(random, 5)) {
    case 0:
        return random_bits(random) & dtype_mask(type);
    case 1:
        return nearest_bits(type, sign * 4 * fraction);
    case 2:
        return nearest_bits(type, sign * ldexp(1 + fraction, 8 - (int)random_below(random, 64)));
    default:
        return nearest_bits(type, sign * draw_edge(random, type));
    }
}

void draw_operands(Random *random, const Operation *op, Dtype type, uint64_t *operands)
{
    for (unsigned i = 0; i < MAX_OPERANDS; i++)
        operands[i] = i < op->arity ? draw_value(random, operation_operand_type(op, type, i)) : 0;
}

uint64_t good_result(const Judge *judge, const uint64_t *operands)
{
    MPFR_DECL_INIT(result, 128);
    double x[MAX_OPERANDS] = { 0 };
    judge_decode(judge, operands, x);
    operation_exact_at(judge->op, judge_computed_type(judge), result, x, MPFR_RNDN);
    if (judge->op->flags & OPERATION_PREDICATE)
        return mpfr_zero_p(result) ? 0 : (uint32_t)judge->truth;
    if (judge->op->flags & OPERATION_INTEGER_RESULT)
        return (uint32_t)mpfr_get_si(result, MPFR_RNDN);
    return nearest_bits(judge->type, mpfr_get_d(result, MPFR_RNDN));
}

Ruling fast_ruling(const Judge *judge, const uint64_t *operands, uint64_t got)
{
    double x[MAX_OPERANDS] = { 0 }, fast_value;
    judge_decode(judge, operands, x);
    judge_fast_values(judge, &fast_value, (const double *[]){ x, x + 1, x + 2 }, 1);
    return judge_fast(judge, operands, x, fast_value, got);
}

void disturb_host(int rounding)
{
    fesetround(rounding);
#ifdef __x86_64__
    enum { FLUSH_RESULTS = 1 << 15, FLUSH_OPERANDS = 1 << 6 };
    _mm_setcsr(_mm_getcsr() | FLUSH_RESULTS | FLUSH_OPERANDS);
#endif
}

static uint64_t parsed(Dtype type, const char *text)
{
    uint64_t bits = 0;
    REQUIRE(value_parse(type, text, &bits, NULL), "'%s' is no %s", text, dtypes[type].name);
    return bits;
}

void prepare_call(const Contract *contract, DeviceKind device, const char *call, Judge *judge,
                  uint64_t *operands)
{
    g_auto(GStrv) words = g_strsplit(call, " ", -1);
    Dtype type = DTYPE_F32;
    const Operation *op = operation_find(words[1]);
    REQUIRE(dtype_from_name(words[0], &type) && op && g_strv_length(words) == 2 + op->arity,
            "'%s' is no call", call);

    FloatTraits traits = device == LENIENT ? contract->most_lenient(type) : ieee_traits(type);
    if (device == TRUNCATING)
        traits.rounding = ROUND_TOWARD_ZERO;
    traits.names_fast_math = device == CONTROLS2;
    judge_init(judge, contract, op, type, traits, 1);
    for (unsigned i = 0; i < MAX_OPERANDS; i++)
        operands[i] = i < op->arity ? parsed(operation_operand_type(op, type, i), words[2 + i]) : 0;
}

static void check_list(const Contract *contract, const VerdictRow *row, const char *list,
                       Verdict verdict, bool deviates)
{
    Judge judge;
    uint64_t operands[MAX_OPERANDS];
    prepare_call(contract, row->device, row->call, &judge, operands);
    g_auto(GStrv) results = g_strsplit(list ? list : "", " ", -1);
    for (char **text = results; *text; text++) {
        uint64_t got = parsed(operation_result_type(judge.op, judge.type), *text);
        const Ruling rulings[] = { judge_exactly(&judge, operands, got),
                                   fast_ruling(&judge, operands, got) };
        for (size_t i = 0; i < G_N_ELEMENTS(rulings); i++)
            ck_assert_msg(rulings[i].verdict == verdict && rulings[i].deviates == deviates,
                          "%s: %s = %s is %s%s by %s", contract->name, row->call, *text,
                          verdict_names[rulings[i].verdict],
                          rulings[i].deviates ? " and deviates" : "",
                          i ? "the fast reference" : "MPFR");
    }
}

void check_verdicts(const Contract *contract, const VerdictRow *row)
{
    check_list(contract, row, row->allowed, VERDICT_ALLOWED, false);
    check_list(contract, row, row->forbidden, VERDICT_FORBIDDEN, false);
    check_list(contract, row, row->deviating, VERDICT_ALLOWED, true);
    check_list(contract, row, row->undefined, VERDICT_UNDEFINED, false);
    check_list(contract, row, row->undefined_deviating, VERDICT_UNDEFINED, true);
}
