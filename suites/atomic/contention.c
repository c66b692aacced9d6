#include "suites/atomic/contention.h"

#include "base/value_text.h"
#include "suites/atomic/history.h"

#include <math.h>

static const char history_check_text[] = {
#include "suites/atomic/history.template.inc"
};

enum { POOL = 4 };

typedef struct {
    const Update *update;
    bool with_nan;
    size_t threads;
    uint64_t pool[POOL]; /* the values of cmpxchg, so few that it often succeeds */
    Random *random;
} Contention;

/* A retry loop may go round once for every other thread, and f16 counts only to 2,048. */
static size_t count_threads(const Update *update)
{
    return update->type == DTYPE_F16 ? 1024 : update->via_cas ? 4096 : 8192;
}

/* Whole numbers whose magnitudes add up to less than 2^p, so every order gives the exact sum. For
 * f64, p is 24, since Vulkan promises it no more. */
static uint64_t draw_addend(const Contention *contention)
{
    Dtype type = contention->update->type;
    uint64_t limit = (UINT64_C(1) << MIN(dtypes[type].precision, 24)) / (contention->threads + 1);
    double magnitude = (double)(1 + random_below(contention->random, limit));
    return dtype_encode(type, random_below(contention->random, 4) ? magnitude : -magnitude,
                        ROUND_NEAREST_EVEN);
}

/* Any integer, or a normal float. A larger `rank` gives a larger value. */
static uint64_t value_of_rank(Dtype type, uint64_t rank)
{
    uint64_t bits = rank >> (64 - dtype_width(type)), sign = dtype_sign_bit(type);
    if (!dtype_is_float(type))
        return dtype_in(type, TYPES_SIGNED) ? bits ^ sign : bits;
    uint64_t magnitude = (bits & sign ? bits : ~bits) & (sign - 1);
    return (~bits & sign) |
           CLAMP(magnitude, dtype_limit(type, LIMIT_MIN_NORMAL), dtype_limit(type, LIMIT_MAX));
}

static uint64_t draw_value(const Contention *contention)
{
    const Update *update = contention->update;
    if (update->op == UPDATE_CMPXCHG)
        return contention->pool[random_below(contention->random, POOL)];
    if (update->op == UPDATE_ADD && dtype_is_float(update->type))
        return draw_addend(contention);
    return value_of_rank(update->type, random_bits(contention->random));
}

/* Random operands would soon leave a cell at a value that min, max, and or or never changes. */
static uint64_t draw_operand(const Contention *contention, size_t thread, uint64_t initial)
{
    const Update *update = contention->update;
    Dtype type = update->type;
    size_t peers = update->local ? UPDATE_GROUP : contention->threads;
    uint64_t bit = UINT64_C(1) << random_below(contention->random, dtype_width(type));
    uint64_t rising = UINT64_MAX / (peers + 8) * (thread % peers) +
                      random_below(contention->random, UINT64_MAX / (peers + 8) * 8);
    switch (update->op) {
    case UPDATE_MIN:
    case UPDATE_MAX:
        /* A value with the cell's high half tells whether the low half is compared too. */
        if (!dtype_is_float(type) && random_below(contention->random, 4) == 0)
            return initial ^ (random_bits(contention->random) >> (64 - dtype_width(type) / 2));
        return value_of_rank(type, update->op == UPDATE_MAX ? rising : ~rising);
    case UPDATE_AND:
        return ~bit & dtype_mask(type);
    case UPDATE_OR:
        return bit;
    default:
        return draw_value(contention);
    }
}

/* Of either sign, and with any payload that is quiet. */
static uint64_t draw_nan(const Contention *contention)
{
    Dtype type = contention->update->type;
    return (dtype_encode(type, NAN, ROUND_NEAREST_EVEN) | random_bits(contention->random)) &
           dtype_mask(type);
}

/* Threads choose among `busy` cells next to each other: of their group, if the memory is local. */
static void fill(const Contention *contention, AtomicRound *round, size_t busy)
{
    const Update *update = contention->update;
    size_t per_word = update_per_word(update), cells = contention->threads * per_word;
    size_t reach = update->local ? UPDATE_GROUP * per_word : cells;
    g_assert(busy > 0 && cells > 0);
    busy = MIN(busy, reach);
    size_t first = random_below(contention->random, reach - busy + 1);
    for (size_t i = 0; i < cells; i++) {
        bool spoils = contention->with_nan && i % 4 == 0;
        dtype_store(update->type, round->initial, i,
                    spoils ? draw_nan(contention) : draw_value(contention));
    }
    for (size_t i = 0; i < contention->threads; i++) {
        size_t group_start = update->local ? i / UPDATE_GROUP * reach : 0;
        size_t cell = group_start + first + random_below(contention->random, busy);
        bool spoils =
            contention->with_nan && cell % 4 == 1 && random_below(contention->random, 8) == 0;
        AtomicRequest *request = &round->requests[i];
        request->cell = cell;
        request->wanted = draw_value(contention);
        request->operand =
            spoils ? draw_nan(contention)
                   : draw_operand(contention, i, dtype_load(update->type, round->initial, cell));
    }
}

static bool is_nan(Dtype type, uint64_t bits)
{
    return dtype_is_float(type) && isnan(dtype_decode(type, bits));
}

/* No API fixes a NaN's bits, and not all fix the sign of a sum that is zero. */
static uint64_t state_of(Dtype type, uint64_t bits)
{
    if (is_nan(type, bits))
        return dtype_encode(type, NAN, ROUND_NEAREST_EVEN);
    return dtype_is_float(type) && bits == dtype_sign_bit(type) ? 0 : bits;
}

static Mismatch *report(CaseRun *run, const Update *update, const AtomicRound *round, size_t cell,
                        size_t threads, char *got, char *exact)
{
    Mismatch *mismatch = case_result_forbid(&run->result);
    if (!mismatch) {
        g_free(got);
        g_free(exact);
        return NULL;
    }
    g_autofree char *initial =
        value_format_decimal(update->type, dtype_load(update->type, round->initial, cell));
    mismatch->what = g_strdup_printf("cell %zu, from %s, after %s by %zu threads%s%s", cell,
                                     initial, update_names[update->op], threads,
                                     round->uniform ? " at a uniform address" : "",
                                     round->discards ? " that ignore the result" : "");
    mismatch->got = got;
    mismatch->exact = exact;
    return mismatch;
}

typedef struct {
    Dtype type;
    uint64_t bits;
} CellState;

static bool is_in_state(uint64_t bits, const void *context)
{
    const CellState *state = context;
    return state_of(state->type, bits) == state_of(state->type, state->bits);
}

/* history_check as C source, for a reproducer. */
static char *history_source(const Update *update, const AtomicRound *round, size_t cell)
{
    static const char *const results[UPDATE_COUNT] = {
        "old + operand",
        "operand < old ? operand : old",
        "old < operand ? operand : old",
        "old & operand",
        "old | operand",
        "old ^ operand",
        "operand",
        "old == wanted ? operand : old",
    };
    Dtype type = update->type;
    bool wraps = update->op == UPDATE_ADD && !dtype_is_float(type);
    size_t per_group = (size_t)UPDATE_GROUP * update_per_word(update);
    size_t first = update->local ? cell / per_group * UPDATE_GROUP : 0;
    return g_strdup_printf(
        "#define CELL %zu\n#define TARGET %zu\n#define FIRST_THREAD %zu\n"
        "#define THREADS %zu\n#define INITIAL 0x%" G_GINT64_MODIFIER "xu\n"
        "#define UPDATE(old, operand, wanted) (%s)\n\n%s",
        cell, update->local ? cell % per_group : cell, first,
        update->local ? UPDATE_GROUP : round->threads, dtype_load(type, round->initial, cell),
        wraps ? "(Number)((Bits)old + (Bits)operand)" : results[update->op], history_check_text);
}

static void judge_cell(CaseRun *run, const Update *update, const AtomicRound *round, size_t cell,
                       const size_t *threads, size_t count)
{
    static const char *const faults[] = {
        [HISTORY_FOUND_TOO_OFTEN] = "is seen more often than it is stored",
        [HISTORY_LOST] = "is stored more often than it is seen",
        [HISTORY_UNREACHED] = "is seen but never reached",
    };
    Dtype type = update->type;
    uint64_t initial = dtype_load(type, round->initial, cell), exact = initial;
    uint64_t final = dtype_load(type, round->final, cell), value = 0;
    g_autoptr(GArray) steps = g_array_sized_new(false, false, sizeof(Transition), count);
    for (size_t i = 0; i < count; i++) {
        const AtomicRequest *request = &round->requests[threads[i]];
        uint64_t old = dtype_load(type, round->returned, threads[i]);
        Transition step = { state_of(type, old),
                            state_of(type, update_apply(update, old, request)) };
        g_array_append_val(steps, step);
        exact = update_apply(update, exact, request);
    }
    size_t values = 1 + (round->discards ? 0 : count);
    if (count && is_nan(type, exact) && !update_traits(update, run).keeps_specials) {
        run->result.undefined += values;
        return;
    }
    run->result.checked += values;

    bool is_exact = count ? state_of(type, final) == state_of(type, exact) : final == initial;
    MismatchSite wrong = {
        buffer_argument(round->final_buffer).memory, type, cell, 0, final, exact
    };
    if (!is_exact && (!count || update->op < UPDATE_XCHG)) {
        const CellState state = { type, exact };
        wrong.accepts = count ? is_in_state : NULL;
        wrong.context = &state;
        const Mismatch *mismatch =
            report(run, update, round, cell, count, value_format_decimal(type, final),
                   value_format_decimal(type, exact));
        run_show(run, mismatch, &wrong);
    } else if (count && !round->discards) {
        HistoryVerdict fault =
            history_check((const Transition *)steps->data, count, state_of(type, initial),
                          state_of(type, final), &value);
        if (!fault)
            return;
        g_autofree char *text = value_format_decimal(type, value);
        const Mismatch *mismatch =
            report(run, update, round, cell, count, g_strjoin(" ", text, faults[fault], NULL),
                   g_strdup("returned and final values that fit one order"));
        g_autofree char *source = mismatch ? history_source(update, round, cell) : NULL;
        wrong.check = source;
        run_show(run, mismatch, &wrong);
    }
}

static void judge_round(CaseRun *run, const Update *update, const AtomicRound *round)
{
    /* A counting sort of the threads by cell. */
    size_t cells = round->threads * update_per_word(update);
    size_t *starts = g_new0(size_t, cells + 1);
    size_t *threads = g_new0(size_t, round->threads);
    for (size_t i = 0; i < round->threads; i++)
        starts[round->requests[i].cell]++;
    for (size_t cell = 0; cell < cells; cell++)
        starts[cell + 1] += starts[cell];
    for (size_t i = round->threads; i-- > 0;)
        threads[--starts[round->requests[i].cell]] = i;
    for (size_t cell = 0; cell < cells; cell++)
        judge_cell(run, update, round, cell, threads + starts[cell],
                   starts[cell + 1] - starts[cell]);
    g_free(starts);
    g_free(threads);
}

void contention_run(const Update *update, bool with_nan, CaseRun *run)
{
    static const struct {
        size_t busy;
        bool uniform, discards;
    } rounds[] = {
        { 1, true }, { 7 }, { 61 }, { 4093 }, { 1, true, true }, { 4093, false, true },
    };
    Contention contention = { update, with_nan, count_threads(update), .random = &run->random };
    /* These differ in the top bit alone, in the lowest alone, and in all. */
    uint64_t base = random_bits(contention.random), sign = dtype_sign_bit(update->type);
    const uint64_t differences[POOL] = { 0, sign, 1, UINT64_MAX };
    for (size_t i = 0; i < POOL; i++)
        contention.pool[i] = (base ^ differences[i]) & dtype_mask(update->type);

    for (size_t i = 0; i < G_N_ELEMENTS(rounds); i++) {
        if (rounds[i].discards && (update->via_cas || update->op >= UPDATE_XCHG))
            continue;
        ShrinkAxis groups = { count_threads(update) / UPDATE_GROUP };
        run_narrow(run, &groups, 1);
        contention.threads = groups.count * UPDATE_GROUP;
        g_auto(AtomicRound) round = round_new(update, contention.threads);
        round.uniform = rounds[i].uniform && !update->via_cas;
        round.discards = rounds[i].discards;
        fill(&contention, &round, rounds[i].busy);
        if (round_run(&round, update, run))
            judge_round(run, update, &round);
    }
}
