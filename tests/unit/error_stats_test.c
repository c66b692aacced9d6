/* Arrays of results: nothing is missed, and the host has no say. */
#include "base/parallel.h"
#include "references/judge/error_stats.h"
#include "tests/unit/support.h"

#include <fenv.h>

/* Several blocks, and a tail that fills no vector. */
enum { COUNT = 2 * 512 + 7 };

typedef struct {
    Judge judge;
    Dtype result_type;
    void *columns[MAX_OPERANDS], *results;
    uint64_t operands[COUNT][MAX_OPERANDS];
} Arrays;

static Arrays *arrays_new(const Contract *contract, const Operation *op, Dtype type)
{
    Arrays *arrays = g_new0(Arrays, 1);
    judge_init(&arrays->judge, contract, op, type, ieee_traits(type), 1);
    arrays->result_type = operation_result_type(op, type);
    arrays->results = g_malloc_n(COUNT, dtype_bytes(arrays->result_type));
    Random random = random_for(10, op->name);
    for (size_t i = 0; i < COUNT; i++) {
        draw_operands(&random, op, type, arrays->operands[i]);
        dtype_store(arrays->result_type, arrays->results, i,
                    good_result(&arrays->judge, arrays->operands[i]));
    }
    for (unsigned k = 0; k < op->arity; k++) {
        Dtype own = operation_operand_type(op, type, k);
        arrays->columns[k] = g_malloc_n(COUNT, dtype_bytes(own));
        for (size_t i = 0; i < COUNT; i++)
            dtype_store(own, arrays->columns[k], i, arrays->operands[i][k]);
    }
    return arrays;
}

static void arrays_free(Arrays *arrays)
{
    for (unsigned k = 0; k < MAX_OPERANDS; k++)
        g_free(arrays->columns[k]);
    g_free(arrays->results);
    g_free(arrays);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arrays, arrays_free)

static ErrorStats stats_of(const Arrays *arrays, size_t count)
{
    ErrorStats stats = { 0 };
    stats_judge_arrays(&stats, &arrays->judge, (const void *const *)arrays->columns,
                       arrays->results, count);
    return stats;
}

static const struct {
    const char *name;
    Dtype type;
} planted[] = { { "exp", DTYPE_F32 }, { "atan2", DTYPE_F16 }, { "select", DTYPE_F64 } };

START_TEST(one_wrong_value_is_found_anywhere)
{
    Dtype type = planted[_i].type;
    g_autoptr(Arrays) arrays = arrays_new(&contract_opencl, operation_find(planted[_i].name), type);
    parallel_set_threads(1);
    ck_assert_uint_eq(stats_of(arrays, COUNT).forbidden, 0);
    ck_assert_uint_eq(stats_of(arrays, 0).checked, 0);

    for (size_t i = 0; i < COUNT; i++) {
        uint64_t good = dtype_load(type, arrays->results, i);
        double value = dtype_decode(type, good);
        double wrong = isnan(value) ? 0
                       : i % 2      ? NAN
                                    : dtype_step(type, value, value > 0 ? -20 : 20);
        dtype_store(type, arrays->results, i, nearest_bits(type, wrong));
        ErrorStats stats = stats_of(arrays, COUNT);
        const Sample *found = &stats.worst_forbidden.samples[0];
        REQUIRE(stats.checked == COUNT && stats.forbidden == 1 &&
                    stats.worst_forbidden.count == 1 && found->got == nearest_bits(type, wrong) &&
                    memcmp(found->operands, arrays->operands[i], sizeof found->operands) == 0,
                "%a for %a at %zu", wrong, value, i);
        dtype_store(type, arrays->results, i, good);
    }
}
END_TEST

static bool same_worst(const Worst *a, const Worst *b)
{
    bool same = a->count == b->count;
    for (unsigned i = 0; same && i < a->count; i++) {
        const Sample *x = &a->samples[i], *y = &b->samples[i];
        same = x->got == y->got && x->error == y->error &&
               memcmp(x->operands, y->operands, sizeof x->operands) == 0;
    }
    return same;
}

static bool same_stats(const ErrorStats *a, const ErrorStats *b)
{
    return a->checked == b->checked && a->forbidden == b->forbidden &&
           a->undefined == b->undefined && a->deviates == b->deviates &&
           same_worst(&a->worst_forbidden, &b->worst_forbidden) &&
           same_worst(&a->worst_deviating, &b->worst_deviating) &&
           same_worst(&a->largest_errors, &b->largest_errors);
}

/* Spoils the results a little, and counts them by MPFR, last to first. */
static ErrorStats spoil(Arrays *arrays)
{
    ErrorStats stats = { 0 };
    Random random = { 11 };
    for (size_t i = COUNT; i-- > 0;) {
        uint64_t got = dtype_load(arrays->result_type, arrays->results, i);
        got = (got + random_below(&random, 9) - 4) & dtype_mask(arrays->result_type);
        dtype_store(arrays->result_type, arrays->results, i, got);
        stats_add(&stats, &arrays->judge, judge_exactly(&arrays->judge, arrays->operands[i], got),
                  arrays->operands[i], got);
    }
    return stats;
}

START_TEST(the_stats_match_mpfr_on_any_host)
{
    const int modes[] = { FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO };
    const Dtype types[] = { DTYPE_F16, DTYPE_F32, DTYPE_F64 };
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(types); i++) {
        const Contract *contract = i % 2 ? &contract_vulkan : &contract_opencl;
        g_autoptr(Arrays) arrays = arrays_new(contract, &operations[_i], types[i / 2]);
        ErrorStats expected = spoil(arrays);
        ck_assert_uint_eq(expected.checked + expected.undefined, COUNT);
        for (Isa isa = 0; isa < ISA_COUNT && isa_use(isa); isa++) {
            int mode = modes[(i + isa) % G_N_ELEMENTS(modes)];
            parallel_set_threads(1 + (i + isa) % 3);
            disturb_host(mode);
            ErrorStats stats = stats_of(arrays, COUNT);
            bool restored = fegetround() == mode;
            fesetenv(FE_DFL_ENV);
            ck_assert_msg(same_stats(&stats, &expected), "%s %s %s on isa %d", contract->name,
                          dtypes[types[i / 2]].name, operations[_i].name, isa);
            ck_assert(restored);
        }
    }
}
END_TEST

/* Vulkan promises nothing for these sines, and lets the subnormal operands of abs be flushed. In
 * each row the last result is the furthest off. */
static const struct {
    const char *name;
    float operands[6], results[6];
} deviations[] = {
    { "sin", { 10, 11, 12, 13, 14, 15 }, { 2, 2, 2, 2, 2, 1e6F } },
    { "abs", { 0x1p-140F, 0x1p-139F, 0x1p-138F, 0x1p-137F, 0x1p-136F, 0x1p-135F }, { 0 } },
};

START_TEST(the_furthest_deviation_is_kept_whatever_excuses_it)
{
    Judge judge;
    judge_init(&judge, &contract_vulkan, operation_find(deviations[_i].name), DTYPE_F32,
               contract_vulkan.most_lenient(DTYPE_F32), 1);
    ErrorStats stats = { 0 };
    stats_judge_arrays(&stats, &judge, (const void *[]){ deviations[_i].operands },
                       deviations[_i].results, 6);
    ck_assert_uint_eq(stats.deviates, 6);
    ck_assert_uint_eq(stats.worst_deviating.samples[0].operands[0],
                      nearest_bits(DTYPE_F32, deviations[_i].operands[5]));
    ck_assert(stats.largest_errors.samples[0].error == 0);
}
END_TEST

START_TEST(the_worst_come_first_and_only_once)
{
    const double errors[] = { 7, INFINITY, 5, 9, 9, 6 };
    Judge judge;
    judge_init(&judge, &contract_opencl, operation_find("sin"), DTYPE_F32, ieee_traits(DTYPE_F32),
               1);
    ErrorStats stats = { 0 };
    for (size_t i = 0; i < G_N_ELEMENTS(errors); i++)
        stats_add(&stats, &judge, (Ruling){ VERDICT_FORBIDDEN, false, errors[i], errors[i] },
                  (uint64_t[MAX_OPERANDS]){ 0 }, 0);
    stats_add(&stats, &judge, (Ruling){ VERDICT_UNDEFINED, true, 0 }, (uint64_t[MAX_OPERANDS]){ 1 },
              0);
    ck_assert(stats.checked == 6 && stats.forbidden == 6);
    ck_assert(stats.undefined == 1 && stats.deviates == 1);
    const double worst[] = { INFINITY, 9, 7, 6, 5 };
    for (unsigned i = 0; i < STATS_SAMPLES; i++) {
        ck_assert(stats.worst_forbidden.samples[i].error == worst[i]);
        ck_assert(stats.largest_errors.samples[i].error == worst[i + 1]);
    }
}
END_TEST

Suite *unit_error_stats(void)
{
    TCase *tests;
    Suite *suite = suite_with_case("error_stats", &tests);
    tcase_add_loop_test(tests, one_wrong_value_is_found_anywhere, 0, G_N_ELEMENTS(planted));
    add_long_loop(tests, the_stats_match_mpfr_on_any_host, 0, math_operation_count());
    tcase_add_loop_test(tests, the_furthest_deviation_is_kept_whatever_excuses_it, 0,
                        G_N_ELEMENTS(deviations));
    tcase_add_test(tests, the_worst_come_first_and_only_once);
    return suite;
}
