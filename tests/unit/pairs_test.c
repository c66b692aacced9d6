/* The sweep of 16-bit pairs against the judge asked value by value. */
#include "references/judge/narrowing.h"
#include "references/sweep/pairs.h"
#include "tests/unit/support.h"

enum { COUNT = 1500 };

typedef struct {
    uint16_t operands[2][COUNT];
    uint32_t results[COUNT]; /* room for either type of result */
} Pairs;

/* Nearest results, one in `rarity` of them spoilt. */
static void make_pairs(Pairs *pairs, const Judge *judge, Random *random, uint32_t first,
                       unsigned rarity)
{
    Dtype type = operation_result_type(judge->op, judge->type);
    for (uint32_t i = 0; i < COUNT; i++) {
        pairs->operands[0][i] = (first + i) >> 16;
        pairs->operands[1][i] = (uint16_t)(first + i);
        double x = dtype_decode(judge->type, pairs->operands[0][i]);
        double y = dtype_decode(judge->type, pairs->operands[1][i]), value;
        judge_fast_values(judge, &value, (const double *[]){ &x, &y }, 1);
        uint64_t got = type == DTYPE_I32 ? (uint32_t)(int32_t)value
                                         : nearest_bits(type, judge->wide ? (float)value : value);
        if (random_below(random, rarity) == 0)
            got = i % 4 == 0   ? draw_value(random, type)
                  : i % 4 == 1 ? got ^ dtype_sign_bit(type)
                               : got + random_below(random, 5) - 2;
        dtype_store(type, pairs->results, i, got);
    }
}

START_TEST(pairs_get_the_judges_counts)
{
    const Operation *op = &operations[_i];
    unsigned rounds = range_rounds(64);
    Random random = random_for(rounds, op->name);
    for (unsigned round = 0; round < rounds; round++) {
        const Contract *contract = draw_contract(&random);
        Dtype type = round % 3 ? DTYPE_F16 : DTYPE_BF16;
        bool is_via = !dtype_in(type, contract->types) || round % 4 == 0;
        Dtype computed = is_via ? DTYPE_F32 : type;
        Judge native, narrowed;
        judge_init(&native, contract, op, computed, draw_traits(&random, contract, computed), 1);
        narrowing_init(&narrowed, &native, type);
        const Judge *judge = is_via ? &narrowed : &native;

        uint32_t first = (uint32_t)(draw_value(&random, type) << 16 | draw_value(&random, type));
        first = MIN(first - MIN(first, COUNT / 2), UINT32_MAX - COUNT + 1);
        Pairs pairs;
        isa_use(round % ISA_COUNT);
        make_pairs(&pairs, judge, &random, first, round % 2 ? 50 : 5000);
        ErrorStats fast = { 0 }, slow = { 0 };
        stats_judge_pairs(&fast, judge, first, pairs.results, COUNT);
        stats_judge_serially(&slow, judge, (const void *[]){ pairs.operands[0], pairs.operands[1] },
                             pairs.results, COUNT);
        double largest = slow.largest_errors.samples[0].error;
        REQUIRE(same_counts(&fast, &slow) &&
                    fabs(fast.largest_errors.samples[0].error - largest) <= 0.002,
                "%s %s %s%s from %#x: checked %d/%d forbidden %d/%d deviates %d/%d largest %g/%g",
                contract->name, op->name, dtypes[type].name, is_via ? " via f32" : "", first,
                (int)fast.checked, (int)slow.checked, (int)fast.forbidden, (int)slow.forbidden,
                (int)fast.deviates, (int)slow.deviates, fast.largest_errors.samples[0].error,
                largest);
    }
}
END_TEST

START_TEST(one_wrong_result_is_found_at_every_place)
{
    const uint32_t first = 0x3e01ffff - COUNT / 2;
    Judge judge;
    judge_init(&judge, &contract_opencl, operation_find("add"), DTYPE_F16, ieee_traits(DTYPE_F16),
               1);
    Pairs pairs;
    make_pairs(&pairs, &judge, &(Random){ 3 }, first, UINT32_MAX);
    for (uint32_t place = 0; place < COUNT; place++) {
        uint64_t right = dtype_load(DTYPE_F16, pairs.results, place);
        dtype_store(DTYPE_F16, pairs.results, place,
                    isnan(dtype_decode(DTYPE_F16, right)) ? 0 : right + 1);
        ErrorStats stats = { 0 };
        stats_judge_pairs(&stats, &judge, first, pairs.results, COUNT);
        dtype_store(DTYPE_F16, pairs.results, place, right);
        const uint64_t *found = stats.worst_forbidden.samples[0].operands;
        REQUIRE(stats.checked == COUNT && stats.forbidden == 1 &&
                    (found[0] << 16 | found[1]) == first + place,
                "the wrong value at %u was missed", place);
    }
}
END_TEST

Suite *unit_pairs(void)
{
    TCase *tests;
    Suite *suite = suite_with_case("pairs", &tests);
    for (int i = 0; i < math_operation_count(); i++) {
        const Operation *op = &operations[i];
        if (op->arity == 2 && !(op->flags & OPERATION_INTEGER_LAST) &&
            !(op->flags & OPERATION_APPROXIMATE))
            add_long_loop(tests, pairs_get_the_judges_counts, i, i + 1);
    }
    tcase_add_test(tests, one_wrong_result_is_found_at_every_place);
    return suite;
}
