/* The fast reference and MPFR agree, especially where a bound ends. */
#include "tests/unit/support.h"

enum { INPUTS = 40 };

static Ruling compare_stages(const Judge *judge, const uint64_t *operands, uint64_t got)
{
    Ruling exact = judge_exactly(judge, operands, got);
    Ruling fast_value = fast_ruling(judge, operands, got);
    REQUIRE(exact.verdict == fast_value.verdict && exact.deviates == fast_value.deviates &&
                judge_coarse_error(exact.error) == judge_coarse_error(fast_value.error) &&
                judge_coarse_error(exact.distance) == judge_coarse_error(fast_value.distance),
            "%s %s %s(%#" PRIx64 ", %#" PRIx64 ", %#" PRIx64 ") = %#" PRIx64
            ": %s, %d, %g by MPFR; %s, %d, %g by the fast reference",
            judge->own.contract->name, dtypes[judge->type].name, judge->op->name, operands[0],
            operands[1], operands[2], got, verdict_names[exact.verdict], exact.deviates,
            exact.error, verdict_names[fast_value.verdict], fast_value.deviates, fast_value.error);
    return exact;
}

static bool allows_at(const Judge *judge, const uint64_t *operands, double from, int64_t steps)
{
    uint64_t got = nearest_bits(judge->type, dtype_step(judge->type, from, steps));
    return compare_stages(judge, operands, got).verdict == VERDICT_ALLOWED;
}

/* Bisection ends on the last allowed value and the first forbidden one. */
static void close_in(const Judge *judge, const uint64_t *operands, double good, int direction)
{
    int64_t inside = 0, outside = 1, limit = (int64_t)dtypes[judge->type].max_bits / 8;
    while (allows_at(judge, operands, good, direction * outside) && outside < limit) {
        inside = outside;
        outside *= 8;
    }
    while (outside - inside > 1) {
        int64_t middle = inside + (outside - inside) / 2;
        *(allows_at(judge, operands, good, direction * middle) ? &inside : &outside) = middle;
    }
}

static void compare_around(const Judge *judge, const uint64_t *operands, Random *random)
{
    Dtype type = operation_result_type(judge->op, judge->type);
    uint64_t good = good_result(judge, operands);
    Verdict verdict = compare_stages(judge, operands, good).verdict;
    compare_stages(judge, operands, draw_value(random, type));
    if (!dtype_is_float(type))
        return;
    const double others[] = { 0.0, -0.0, INFINITY, -INFINITY, NAN, dtypes[type].max };
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        compare_stages(judge, operands, nearest_bits(type, others[i]));

    double value = dtype_decode(type, good);
    if (verdict != VERDICT_UNDEFINED && !isnan(value)) {
        close_in(judge, operands, value, -1);
        close_in(judge, operands, value, 1);
    }
}

START_TEST(stages_agree)
{
    const Operation *op = &operations[_i];
    Random random = random_for(7, op->name);
    for (const Contract *const *contract = every_contract(); *contract; contract++) {
        for (Dtype type = DTYPE_F16; type < DTYPE_COUNT; type++) {
            if (!dtype_in(type, (*contract)->types) ||
                ((op->flags & OPERATION_APPROXIMATE) && type != DTYPE_F32) ||
                (dtype_in(type, TYPES_FP8) && !(op->flags & OPERATION_MOVES)))
                continue;
            const FloatTraits traits[] = { (*contract)->most_lenient(type),
                                           ieee_traits(type),
                                           { false, true, ROUND_TOWARD_ZERO } };
            /* Only f32 is wide enough for the fast reference's margin to matter often. */
            for (int i = 0;
                 i < (type == DTYPE_F32 && (*contract)->types != TYPES_F32 ? 4 * INPUTS : INPUTS);
                 i++) {
                Judge judge;
                uint64_t operands[MAX_OPERANDS];
                FloatTraits device = traits[i % 3];
                device.names_fast_math = *contract == &contract_vulkan && i % 2;
                judge_init(&judge, *contract, op, type, device, 1);
                draw_operands(&random, op, type, operands);
                compare_around(&judge, operands, &random);
            }
        }
    }
}
END_TEST

/* SLEEF is far better than the margin, so this fast reference is spoilt by up to half of it. */
START_TEST(rulings_survive_a_poor_fast_reference)
{
    const Operation *op = &operations[_i];
    Random random = random_for(8, op->name);
    for (const Contract *const *contract = every_contract(); *contract; contract++) {
        Judge judge;
        judge_init(&judge, *contract, op, DTYPE_F32, ieee_traits(DTYPE_F32), 1);
        for (int i = 0; i < 25 * INPUTS; i++) {
            uint64_t operands[MAX_OPERANDS];
            double x[MAX_OPERANDS] = { 0 }, fast_value;
            draw_operands(&random, op, DTYPE_F32, operands);
            judge_decode(&judge, operands, x);
            operation_fast(op, DTYPE_F32, &fast_value, (const double *[]){ x, x + 1, x + 2 }, 1);
            uint64_t got = (uint32_t)(nearest_bits(DTYPE_F32, fast_value) + i % 13 - 6);
            fast_value *= 1 + (random_fraction(&random) - 0.5) * FAST_MARGIN;

            Ruling exact = judge_exactly(&judge, operands, got);
            Ruling poor = judge_fast(&judge, operands, x, fast_value, got);
            REQUIRE(exact.verdict == poor.verdict && exact.deviates == poor.deviates &&
                        judge_coarse_error(exact.error) == judge_coarse_error(poor.error) &&
                        judge_coarse_error(exact.distance) == judge_coarse_error(poor.distance),
                    "%s %s(%a, %a) = %#" PRIx64 " from %a", (*contract)->name, op->name, x[0], x[1],
                    got, fast_value);
        }
    }
}
END_TEST

Suite *unit_agreement(void)
{
    TCase *tests;
    Suite *suite = suite_with_case("agreement", &tests);
    add_long_loop(tests, stages_agree, 0, math_operation_count());
    for (int i = 0; i < math_operation_count(); i++) {
        if (!(operations[i].flags & (OPERATION_FAST_IS_EXACT | OPERATION_FAST_ROUNDS_TO_ODD)))
            add_long_loop(tests, rulings_survive_a_poor_fast_reference, i, i + 1);
    }
    return suite;
}
