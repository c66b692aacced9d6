/* Nearly every result is the exact one, rounded to nearest. With the first operand fixed, such
 * results get one ruling as long as the second operand and the result stay of one kind. So the
 * judge rules on the first of each kind, and on every result that is not the nearest. Under an
 * inherited bound it rules on them all. */
#include "references/sweep/pairs.h"

#include <math.h>

enum { ROW = 1 << 16, BLOCK = 512 };

typedef enum {
    OPERAND_SUBNORMAL,
    OPERAND_NORMAL,
    OPERAND_QUIET,
    OPERAND_SIGNALLING,
    OPERAND_KINDS
} OperandKind;
typedef enum { RESULT_ZERO, RESULT_FINITE, RESULT_HUGE, RESULT_NAN, RESULT_KINDS } ResultKind;

typedef struct {
    bool is_known;
    Verdict verdict;
    uint64_t count; /* of results that were not shown to the judge */
} Precedent;

typedef struct {
    ErrorStats *stats;
    const Judge *judge;
    const AccuracyRule *rule; /* in the type that is computed in */
    const DtypeInfo *format;
    const float *values; /* of each bit pattern */
    uint64_t first_operand;
    double largest_error;
    /* By the second operand's sign and kind, whether it has a bound, and the result's kind. */
    Precedent precedents[2][OPERAND_KINDS][2][RESULT_KINDS];
} PairRow;

/* The value of every bit pattern of a 16-bit type. */
static const float *values_of(Dtype type)
{
    static float *tables[DTYPE_COUNT];
    if (g_once_init_enter(&tables[type])) {
        float *table = g_new(float, ROW);
        for (unsigned bits = 0; bits < ROW; bits++)
            table[bits] = (float)dtype_decode(type, bits);
        g_once_init_leave(&tables[type], table);
    }
    return tables[type];
}

/* OPERAND_KINDS for a zero or an infinity, which is always judged by itself. */
static OperandKind operand_kind(const PairRow *row, uint32_t bits)
{
    uint32_t size = bits & 0x7fff, normal = 1U << (row->format->precision - 1);
    uint32_t infinity = (uint32_t)row->format->max_bits + 1;
    if (size > infinity)
        return size & normal / 2 ? OPERAND_QUIET : OPERAND_SIGNALLING;
    return size == 0 || size == infinity ? OPERAND_KINDS
           : size < normal               ? OPERAND_SUBNORMAL
                                         : OPERAND_NORMAL;
}

static double power_of_two_in(double size)
{
    uint64_t bits;
    memcpy(&bits, &size, sizeof bits);
    bits &= UINT64_C(0x7ff) << 52;
    memcpy(&size, &bits, sizeof size);
    return size;
}

/* RESULT_KINDS unless `got` is surely the nearest value to the exact result. */
static ResultKind result_kind(const PairRow *row, double fast_value, double got, double *error)
{
    const DtypeInfo *format = row->format;
    if (isnan(fast_value))
        return isnan(got) ? RESULT_NAN : RESULT_KINDS;
    double size = fabs(fast_value), limit = dtypes[row->rule->type].max;
    double gap = power_of_two_in(CLAMP(size, format->min_normal, format->max)) /
                 (double)(1 << (format->precision - 1));
    /* Adding a number whose own gap is this one rounds to a multiple of it. */
    double shifted = (row->judge->wide ? (float)size : size) + gap * 0x1p52;
    double nearest = shifted - gap * 0x1p52;
    bool overflows = nearest > format->max;
    if (fabs(got) != (overflows ? INFINITY : nearest) || !signbit(got) != !signbit(fast_value))
        return RESULT_KINDS;

    double distance = size > 2 * format->max ? 0 : fabs(nearest - size) / gap;
    bool is_exact =
        row->judge->op->flags & (OPERATION_FAST_IS_EXACT | OPERATION_FAST_ROUNDS_TO_ODD);
    if (!is_exact && (distance > 0.5 - 0x1p-20 || fabs(size - limit) < limit * 0x1p-40))
        return RESULT_KINDS;
    *error = overflows ? 0 : distance;
    return size > limit ? RESULT_HUGE : size == 0 ? RESULT_ZERO : RESULT_FINITE;
}

/* NULL where the result has to be judged for itself. */
static Precedent *find_precedent(PairRow *row, uint32_t second, const double *x, double fast_value,
                                 uint64_t got, double *error)
{
    const Judge *judge = row->judge;
    const AccuracyRule *rule = row->rule;
    OperandKind operand = operand_kind(row, second);
    ResultKind result;
    if (judge->op->flags & (OPERATION_PREDICATE | OPERATION_INTEGER_RESULT)) {
        int truth = judge->op->flags & OPERATION_PREDICATE ? judge->truth : 1;
        result = (int32_t)got == fast_value * truth ? RESULT_FINITE : RESULT_KINDS;
    } else {
        result = result_kind(row, fast_value, row->values[got], error);
    }
    /* An inherited bound can exist for one pair and not for the next. */
    BoundKind kind =
        rule->bound.kind == BOUND_VARYING ? rule_bound(rule, x).kind : rule->bound.kind;
    if (operand == OPERAND_KINDS || result == RESULT_KINDS || kind == BOUND_INHERITED)
        return NULL;
    return &row->precedents[second >> 15][operand][kind != BOUND_NONE][result];
}

static void judge_block(PairRow *row, uint32_t second, const void *results, size_t count)
{
    const Judge *judge = row->judge;
    double firsts[BLOCK], seconds[BLOCK], fast_value[BLOCK];
    for (size_t i = 0; i < count; i++) {
        firsts[i] = row->values[row->first_operand];
        seconds[i] = row->values[second + i];
    }
    judge_fast_values(judge, fast_value, (const double *[]){ firsts, seconds }, count);

    /* On a device that truncates, the nearest value may be wrong. */
    bool has_precedents = row->rule->rounding != ROUND_TOWARD_ZERO;
    bool is_narrow = operation_result_type(judge->op, judge->type) == judge->type;
    for (size_t i = 0; i < count; i++, second++) {
        const double x[MAX_OPERANDS] = { firsts[i], seconds[i] };
        uint64_t got = is_narrow ? ((const uint16_t *)results)[i] : ((const uint32_t *)results)[i];
        double error = 0;
        Precedent *precedent =
            has_precedents ? find_precedent(row, second, x, fast_value[i], got, &error) : NULL;
        if (precedent && precedent->is_known &&
            (precedent->verdict == VERDICT_UNDEFINED || error <= row->largest_error + 0x1p-11)) {
            precedent->count++;
            continue;
        }
        const uint64_t operands[MAX_OPERANDS] = { row->first_operand, second };
        Ruling ruling = judge_fast(judge, operands, x, fast_value[i], got);
        stats_add(row->stats, judge, ruling, operands, got);
        if (ruling.verdict != VERDICT_UNDEFINED && isfinite(ruling.error))
            row->largest_error = MAX(row->largest_error, ruling.error);
        if (precedent && !precedent->is_known && ruling.verdict != VERDICT_FORBIDDEN &&
            !ruling.deviates)
            *precedent = (Precedent){ true, ruling.verdict };
    }
}

static void count_precedents(const PairRow *row)
{
    for (unsigned i = 0; i < 2 * OPERAND_KINDS * 2; i++) {
        const Precedent *results = row->precedents[i % 2][i / 4][i / 2 % 2];
        for (ResultKind kind = 0; kind < RESULT_KINDS; kind++)
            stats_count(row->stats, results[kind].verdict, false, results[kind].count);
    }
}

void stats_judge_pairs(ErrorStats *stats, const Judge *judge, uint32_t first, const void *results,
                       size_t count)
{
    size_t bytes = dtype_bytes(operation_result_type(judge->op, judge->type));
    for (size_t done = 0; done < count;) {
        uint32_t at = first + (uint32_t)done;
        PairRow row = { stats,
                        judge,
                        judge->wide ? &judge->wide->own : &judge->own,
                        &dtypes[judge->type],
                        values_of(judge->type),
                        at / ROW };
        for (size_t end = MIN(count, done + ROW - at % ROW), size; done < end; done += size) {
            size = MIN(BLOCK, end - done);
            judge_block(&row, (first + done) % ROW, (const char *)results + done * bytes, size);
        }
        count_precedents(&row);
    }
}
