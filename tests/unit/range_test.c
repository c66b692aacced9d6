/* The sweep's vector path against MPFR, and against the judge asked value by value. */
#include "references/contracts/vulkan_specials.h"
#include "references/sweep/inherited_limits.h"
#include "references/sweep/range.h"
#include "references/sweep/simd_classify.h"
#include "tests/unit/support.h"

#include <math.h>

/* Inputs where functions change their ways, in both signs; then random ones. */
static uint32_t pick_block(Random *random, unsigned round)
{
    static const float places[] = { 0,        0x1p-127F,    0x1p-126F, 0x1p-40F, 0x1p-24F,
                                    0x1p-12F, 0.5F,         0.9999F,   1,        1.5708F,
                                    2,        3.1416F,      3.9F,      9.01F,    87.3F,
                                    88.72F,   103,          0x1p22F,   0.4999F,  4,
                                    35.03F,   0x1.ffffp22F, 0x1p23F,   0x1p24F,  0x1p-25F,
                                    0x1p30F,  3e38F,        INFINITY,  NAN };
    uint32_t bits = (uint32_t)random_bits(random);
    if (round < 2 * G_N_ELEMENTS(places))
        bits = (uint32_t)nearest_bits(DTYPE_F32, places[round / 2]) | round % 2 << 31;
    else if (round % 2)
        bits = (bits & 0x87ffffff) + 0x3c000000;
    return bits - bits % RANGE_BLOCK;
}

static bool is_swept(const Operation *op)
{
    return op->arity == 1 && operation_operand_type(op, DTYPE_F32, 0) == DTYPE_F32;
}

START_TEST(approximations_are_within_their_margin)
{
    const Operation *op = &operations[_i];
    Random random = random_for(1, op->name);
    Approximation approximation;
    approximation_init(&approximation, op);
    for (unsigned round = 0; round < 600; round++) {
        uint32_t first = pick_block(&random, round);
        if (first << 1 == 0 || first << 1 >= 0xff000000 || !isa_use(round % ISA_COUNT))
            continue;
        approximation_move(&approximation, first);
        const unsigned places[] = { 0, 600, RANGE_BLOCK / 2, RANGE_BLOCK - 1,
                                    random_below(&random, RANGE_BLOCK) };
        for (size_t i = 0; approximation.method != BY_FAST_REFERENCE && i < G_N_ELEMENTS(places);
             i++) {
            double values[RANGE_STRIP],
                x[MAX_OPERANDS] = { dtype_decode(DTYPE_F32, first + places[i]) };
            approximation_strip(&approximation, places[i] / RANGE_STRIP, values);
            MPFR_DECL_INIT(error, 100);
            operation_exact_at(op, DTYPE_F32, error, x, MPFR_RNDN);
            mpfr_sub_d(error, error, values[places[i] % RANGE_STRIP], MPFR_RNDN);
            /* Half of it, to show that the margin is no close call. */
            REQUIRE(fabs(mpfr_get_d(error, MPFR_RNDN)) <= approximation.margin / 2,
                    "%s(%a) is outside the margin %a", op->name, x[0], approximation.margin);
        }
    }
}
END_TEST

typedef enum { RIGHT, NEAR_BOUNDS, ONE_WRONG, CONSTANT, FLUSHED, NOISE, SHIFTED, STYLES } Style;

static void make_results(const Judge *judge, Random *random, uint32_t first, Style style,
                         uint32_t *results)
{
    static const uint32_t oddities[] = { 0,          0x80000000, 0x7fc00000, 0x7f800000,
                                         0xff800000, 0x7f7fffff, 0x3f800000, 1 };
    double inputs[RANGE_BLOCK], values[RANGE_BLOCK];
    for (unsigned i = 0; i < RANGE_BLOCK; i++)
        inputs[i] = dtype_decode(DTYPE_F32, first + i);
    judge_fast_values(judge, values, (const double *[]){ inputs }, RANGE_BLOCK);
    bool is_float = operation_result_type(judge->op, DTYPE_F32) == DTYPE_F32;
    for (unsigned i = 0; i < RANGE_BLOCK; i++)
        results[i] = is_float                ? nearest_bits(DTYPE_F32, values[i])
                     : fabs(values[i]) < 1e9 ? (uint32_t)(int32_t)values[i]
                                             : 0;

    uint32_t constant = results[random_below(random, RANGE_BLOCK)] + random_below(random, 7) - 3;
    uint32_t shift = (random_below(random, 13) - 6)
                     << random_below(random, 2) * random_below(random, 13);
    for (unsigned i = 0; i < RANGE_BLOCK; i++) {
        if (style == SHIFTED)
            results[i] += shift;
        else if (style == NEAR_BOUNDS && i % 8 == 0)
            results[i] += (random_below(random, 13) - 6)
                          << random_below(random, 3) * random_below(random, 7);
        else if (style == CONSTANT)
            results[i] = constant;
        else if (style == FLUSHED && results[i] << 1 < 0x1000000)
            results[i] = 0;
        else if (style == NOISE && i % 8 == 0)
            results[i] =
                i % 16 ? (uint32_t)random_bits(random) : oddities[i / 16 % G_N_ELEMENTS(oddities)];
    }
    if (style == ONE_WRONG)
        results[random_below(random, RANGE_BLOCK)] =
            oddities[random_below(random, G_N_ELEMENTS(oddities))];
}

static void compare_with_judge(const Judge *judge, uint32_t first, const uint32_t *results)
{
    uint32_t inputs[RANGE_BLOCK];
    for (unsigned i = 0; i < RANGE_BLOCK; i++)
        inputs[i] = first + i;
    ErrorStats fast = { 0 }, slow = { 0 };
    stats_judge_range(&fast, judge, first, results, RANGE_BLOCK);
    stats_judge_serially(&slow, judge, (const void *[]){ inputs }, results, RANGE_BLOCK);
    double largest = slow.largest_errors.samples[0].error;
    REQUIRE(same_counts(&fast, &slow) &&
                (slow.forbidden ||
                 fabs(fast.largest_errors.samples[0].error - largest) <= 0.002 + largest / 32),
            "%s %s from %#x, first result %#x: checked %d/%d forbidden %d/%d deviates %d/%d "
            "largest %g/%g",
            judge->own.contract->name, judge->op->name, first, results[0], (int)fast.checked,
            (int)slow.checked, (int)fast.forbidden, (int)slow.forbidden, (int)fast.deviates,
            (int)slow.deviates, fast.largest_errors.samples[0].error, largest);
    /* Where an exact result is at a power of two, the sweep may take its distance for double. */
    double furthest = slow.worst_deviating.samples[0].error;
    REQUIRE(fast.worst_deviating.samples[0].error >= furthest * (31.0 / 64) - 0.002,
            "%s %s from %#x: the furthest deviation is %g at %#" PRIx64 ", not %g at %#" PRIx64,
            judge->own.contract->name, judge->op->name, first, furthest,
            slow.worst_deviating.samples[0].operands[0], fast.worst_deviating.samples[0].error,
            fast.worst_deviating.samples[0].operands[0]);
}

START_TEST(a_range_gets_the_judges_counts)
{
    const Operation *op = &operations[_i];
    unsigned rounds = range_rounds(72);
    Random random = random_for(rounds, op->name);
    for (unsigned round = 0; round < rounds; round++) {
        const Contract *contract = draw_contract(&random);
        Judge judge;
        judge_init(&judge, contract, op, DTYPE_F32, draw_traits(&random, contract, DTYPE_F32), 1);
        uint32_t first = pick_block(&random, round % 112), results[RANGE_BLOCK];
        isa_use(round % ISA_COUNT);
        make_results(&judge, &random, first, random_below(&random, STYLES), results);
        compare_with_judge(&judge, first, results);
    }
}
END_TEST

/* float_controls2 gives verdicts to blocks of subnormal, negative, overflowing and NaN operands. */
START_TEST(special_values_get_the_judges_counts)
{
    static const uint32_t blocks[] = { 0x00400000, 0x80400000, 0xbf000000,
                                       0x42b17000, 0x43400000, 0x7fc01000 };
    const Operation *op = &operations[_i];
    FloatTraits traits = ieee_traits(DTYPE_F32);
    traits.names_fast_math = true;
    Judge judge;
    judge_init(&judge, &contract_vulkan, op, DTYPE_F32, traits, 1);
    unsigned rounds = range_rounds(2) * G_N_ELEMENTS(blocks);
    Random random = random_for(rounds, op->name);
    for (unsigned round = 0; round < rounds; round++) {
        uint32_t first = blocks[round % G_N_ELEMENTS(blocks)], results[RANGE_BLOCK];
        make_results(&judge, &random, first, random_below(&random, STYLES), results);
        compare_with_judge(&judge, first, results);
    }
}
END_TEST

static void check_inherited_limit(const Judge *judge, InheritedLimit sure, uint32_t input)
{
    const uint64_t operands[MAX_OPERANDS] = { input };
    double x = dtype_decode(DTYPE_F32, input), exact;
    judge_fast_values(judge, &exact, (const double *[]){ &x }, 1);
    double reach = sure.ulps * dtype_gap(DTYPE_F32, exact * (1 - FAST_MARGIN)) + sure.absolute;
    if (!(fabs(exact) > 0x1p-145 && fabs(exact) < 0x1.ffp127))
        return;
    for (int side = -1; side <= 1; side += 2) {
        uint64_t got = dtype_encode(DTYPE_F32, exact + side * reach * (1 - 0x1p-20),
                                    side > 0 ? ROUND_DOWN : ROUND_UP);
        Verdict verdict = fast_ruling(judge, operands, got).verdict;
        bool is_reached = fabs(dtype_decode(DTYPE_F32, got) - exact) <= reach;
        REQUIRE(sure.undefined
                    ? verdict == VERDICT_UNDEFINED
                    : verdict == VERDICT_ALLOWED || (verdict == VERDICT_FORBIDDEN && !is_reached),
                "%s %s(%a) = %#x is %s", judge->own.contract->name, judge->op->name, x,
                (unsigned)got, verdict_names[verdict]);
    }
}

static InheritedLimit limit_of_block(const Judge *judge, uint32_t first)
{
    const double ends[MAX_OPERANDS] = { dtype_decode(DTYPE_F32, first),
                                        dtype_decode(DTYPE_F32, first + RANGE_BLOCK - 1) };
    bool inherits = rule_bound(&judge->own, ends).kind == BOUND_INHERITED;
    return inherits ? inherited_limit_between(&judge->own, ends) : (InheritedLimit){ 0 };
}

static int kind_of(InheritedLimit sure)
{
    return sure.undefined + 2 * (sure.ulps > 0) + 4 * (sure.absolute > 0);
}

/* Probes random blocks, and the first and last of each stretch that has an inherited limit. */
START_TEST(a_formula_allows_its_inherited_limit)
{
    const Operation *op = &operations[_i];
    unsigned rounds = range_rounds(4);
    Random random = random_for(rounds, op->name);
    for (const Contract *const *contract = every_contract(); *contract; contract++) {
        Judge judges[2];
        judge_init(&judges[0], *contract, op, DTYPE_F32, ieee_traits(DTYPE_F32), 1);
        judge_init(&judges[1], *contract, op, DTYPE_F32, (*contract)->most_lenient(DTYPE_F32), 1);
        for (uint32_t i = 0; i < 2 * 254 * rounds; i++) {
            const Judge *judge = &judges[random_below(&random, 2)];
            uint32_t low = (1 + i / 2 % 254) << 23 | i % 2 << 31,
                     high = low + (1 << 23) - RANGE_BLOCK;
            low += (uint32_t)random_below(&random, (1 << 23) / RANGE_BLOCK) * RANGE_BLOCK;
            int kind = kind_of(limit_of_block(judge, low));
            while (high - low > RANGE_BLOCK && kind_of(limit_of_block(judge, high)) != kind) {
                uint32_t middle = low + (high - low) / RANGE_BLOCK / 2 * RANGE_BLOCK;
                *(kind_of(limit_of_block(judge, middle)) == kind ? &low : &high) = middle;
            }
            const uint32_t blocks[] = { low, high };
            for (size_t k = 0; k < G_N_ELEMENTS(blocks); k++) {
                InheritedLimit sure = limit_of_block(judge, blocks[k]);
                if (kind_of(sure))
                    check_inherited_limit(judge, sure,
                                          blocks[k] + random_below(&random, RANGE_BLOCK));
            }
        }
    }
}
END_TEST

/* log of a negative subnormal is NaN, but -inf where the operand is flushed. */
START_TEST(a_flushed_operand_excuses_a_number_for_nan)
{
    Judge judge;
    judge_init(&judge, &contract_opencl, operation_find("log"), DTYPE_F32,
               contract_opencl.most_lenient(DTYPE_F32), 1);
    uint32_t results[RANGE_BLOCK];
    for (unsigned i = 0; i < RANGE_BLOCK; i++)
        results[i] = i % 2 ? 0x7fc00000 : 0xff800000;
    results[9] = 0;
    ErrorStats stats = { 0 };
    stats_judge_range(&stats, &judge, 0x80400000, results, RANGE_BLOCK);
    ck_assert_uint_eq(stats.forbidden, 1);
    ck_assert_uint_eq(stats.deviates, RANGE_BLOCK / 2);
}
END_TEST

START_TEST(one_wrong_value_is_found_at_every_place)
{
    static const char *const names[] = { "exp", "sin", "sqrt", "tanh" };
    static const uint32_t starts[] = { 0x3e7ff000, 0x4d7ff000, 0x007ff000, 0x4f7ff000 };
    enum { COUNT = 2 * RANGE_BLOCK };
    Judge judge;
    judge_init(&judge, &contract_opencl, operation_find(names[_i]), DTYPE_F32,
               ieee_traits(DTYPE_F32), 1);
    Random random = { 5 };
    static uint32_t results[COUNT];
    make_results(&judge, &random, starts[_i], RIGHT, results);
    make_results(&judge, &random, starts[_i] + RANGE_BLOCK, RIGHT, results + RANGE_BLOCK);
    for (unsigned place = 0; place < COUNT; place++) {
        ErrorStats stats = { 0 };
        results[place] += 7;
        stats_judge_range(&stats, &judge, starts[_i], results, COUNT);
        results[place] -= 7;
        REQUIRE(stats.checked == COUNT && stats.forbidden == 1 &&
                    stats.worst_forbidden.samples[0].operands[0] == starts[_i] + place,
                "%s: the wrong value at %u was missed", names[_i], place);
    }
}
END_TEST

static bool ever_inherits(const Operation *op)
{
    bool inherits = false;
    for (const Contract *const *contract = every_contract(); *contract; contract++) {
        AccuracyRule rule = accuracy_rule(*contract, op, DTYPE_F32, ieee_traits(DTYPE_F32));
        inherits |= rule_bound(&rule, (const double[MAX_OPERANDS]){ 0.25 }).kind == BOUND_INHERITED;
    }
    return inherits;
}

Suite *unit_range(void)
{
    TCase *tests;
    Suite *suite = suite_with_case("range", &tests);
    for (int i = 0; i < math_operation_count(); i++) {
        Approximation approximation;
        approximation_init(&approximation, &operations[i]);
        if (approximation_is_monotonic(&approximation, 0) &&
            !(operations[i].flags & OPERATION_FAST_IS_EXACT))
            add_long_loop(tests, approximations_are_within_their_margin, i, i + 1);
        if (is_swept(&operations[i]))
            add_long_loop(tests, a_range_gets_the_judges_counts, i, i + 1);
        if (is_swept(&operations[i]) && vulkan_specials_find(&operations[i]))
            add_long_loop(tests, special_values_get_the_judges_counts, i, i + 1);
        if (is_swept(&operations[i]) && ever_inherits(&operations[i]))
            add_long_loop(tests, a_formula_allows_its_inherited_limit, i, i + 1);
    }
    tcase_add_test(tests, a_flushed_operand_excuses_a_number_for_nan);
    tcase_add_loop_test(tests, one_wrong_value_is_found_at_every_place, 0, 4);
    return suite;
}
