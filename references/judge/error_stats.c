#include "references/judge/error_stats.h"

#include "base/parallel.h"

#include <float.h>
#include <math.h>

enum { BLOCK = 512 };

static bool is_worse(const Sample *a, const Sample *b)
{
    if (a->error != b->error)
        return a->error > b->error;
    for (unsigned i = 0; i < MAX_OPERANDS; i++) {
        if (a->operands[i] != b->operands[i])
            return a->operands[i] < b->operands[i];
    }
    return a->got < b->got;
}

static void offer(Worst *worst, const Sample *sample)
{
    unsigned place = worst->count;
    while (place > 0 && is_worse(sample, &worst->samples[place - 1]))
        place--;
    if (place == STATS_SAMPLES || (place > 0 && !is_worse(&worst->samples[place - 1], sample)))
        return;
    worst->count = MIN(worst->count + 1, STATS_SAMPLES);
    memmove(&worst->samples[place + 1], &worst->samples[place],
            (worst->count - place - 1) * sizeof *sample);
    worst->samples[place] = *sample;
}

static unsigned binade_place(Dtype type, uint64_t bits)
{
    uint64_t field = (bits & (dtype_sign_bit(type) - 1)) >> (dtypes[type].precision - 1);
    return (unsigned)(type == DTYPE_F64 ? field / 8 : field);
}

/* Of equal errors the smaller operands are kept, whoever saw them first. */
static void offer_binade(ErrorStats *stats, unsigned place, float error, const uint64_t *operands)
{
    uint64_t *kept = stats->binade_operands[place];
    size_t size = sizeof stats->binade_operands[place];
    if (error > stats->binade_errors[place] ||
        (error > 0 && error == stats->binade_errors[place] && memcmp(operands, kept, size) < 0)) {
        stats->binade_errors[place] = error;
        memcpy(kept, operands, size);
    }
}

bool worst_is_outdone(const Worst *worst, double distance)
{
    return worst->count < STATS_SAMPLES ||
           judge_coarse_error(distance) > worst->samples[STATS_SAMPLES - 1].error;
}

void stats_note_example(ErrorStats *stats, Ruling ruling, const uint64_t *operands, uint64_t got)
{
    if (ruling.verdict != VERDICT_FORBIDDEN && !ruling.deviates)
        return;
    const Sample sample = { { operands[0], operands[1], operands[2] },
                            got,
                            judge_coarse_error(ruling.distance) };
    offer(ruling.deviates ? &stats->worst_deviating : &stats->worst_forbidden, &sample);
}

void stats_note(ErrorStats *stats, const Judge *judge, Ruling ruling, const uint64_t *operands,
                uint64_t got)
{
    /* The error is rounded, because its last digits differ between instruction sets. */
    Sample sample = { { operands[0], operands[1], operands[2] },
                      got,
                      judge_coarse_error(ruling.error) };
    if (ruling.verdict != VERDICT_UNDEFINED && isfinite(ruling.error)) {
        offer(&stats->largest_errors, &sample);
        Dtype type = operation_operand_type(judge->op, judge->type, 0);
        offer_binade(stats, dtype_is_float(type) ? binade_place(type, operands[0]) : 0,
                     (float)MIN(sample.error, FLT_MAX), sample.operands);
    }
    stats_note_example(stats, ruling, operands, got);
}

void stats_count(ErrorStats *stats, Verdict verdict, bool deviates, uint64_t count)
{
    *(verdict == VERDICT_UNDEFINED ? &stats->undefined : &stats->checked) += count;
    stats->forbidden += verdict == VERDICT_FORBIDDEN ? count : 0;
    stats->deviates += deviates ? count : 0;
}

void stats_add(ErrorStats *stats, const Judge *judge, Ruling ruling, const uint64_t *operands,
               uint64_t got)
{
    stats_count(stats, ruling.verdict, ruling.deviates, 1);
    stats_note(stats, judge, ruling, operands, got);
}

static void merge_worst(Worst *worst, const Worst *other)
{
    for (unsigned i = 0; i < other->count; i++)
        offer(worst, &other->samples[i]);
}

void stats_merge(ErrorStats *stats, const ErrorStats *other)
{
    stats->checked += other->checked;
    stats->forbidden += other->forbidden;
    stats->undefined += other->undefined;
    stats->deviates += other->deviates;
    merge_worst(&stats->worst_forbidden, &other->worst_forbidden);
    merge_worst(&stats->worst_deviating, &other->worst_deviating);
    merge_worst(&stats->largest_errors, &other->largest_errors);
    for (unsigned i = 0; i < STATS_BINADES; i++)
        offer_binade(stats, i, other->binade_errors[i], other->binade_operands[i]);
}

typedef struct {
    const Judge *judge;
    const void *const *operands;
    const void *results;
    size_t count;
    ErrorStats *total;
    GMutex lock;
} JudgedArrays;

static void judge_block(ErrorStats *stats, const Judge *judge, const void *const operands[],
                        const void *results, size_t first, size_t count)
{
    uint64_t bits[BLOCK][MAX_OPERANDS] = { { 0 } };
    double columns[MAX_OPERANDS][BLOCK] = { { 0 } }, fast_value[BLOCK];
    for (unsigned k = 0; k < judge->op->arity; k++) {
        Dtype type = operation_operand_type(judge->op, judge->type, k);
        for (size_t i = 0; i < count; i++) {
            bits[i][k] = dtype_load(type, operands[k], first + i);
            columns[k][i] = dtype_decode(type, bits[i][k]);
        }
    }
    judge_fast_values(judge, fast_value, (const double *[]){ columns[0], columns[1], columns[2] },
                      count);

    Dtype result_type = operation_result_type(judge->op, judge->type);
    for (size_t i = 0; i < count; i++) {
        const double values[MAX_OPERANDS] = { columns[0][i], columns[1][i], columns[2][i] };
        uint64_t got = dtype_load(result_type, results, first + i);
        stats_add(stats, judge, judge_fast(judge, bits[i], values, fast_value[i], got), bits[i],
                  got);
    }
}

void stats_judge_serially(ErrorStats *stats, const Judge *judge, const void *const operands[],
                          const void *results, size_t count)
{
    for (size_t first = 0; first < count; first += BLOCK)
        judge_block(stats, judge, operands, results, first, MIN(BLOCK, count - first));
}

static void judge_share(size_t block, void *context)
{
    JudgedArrays *arrays = context;
    ErrorStats stats = { 0 };
    size_t first = block * BLOCK;
    judge_block(&stats, arrays->judge, arrays->operands, arrays->results, first,
                MIN(BLOCK, arrays->count - first));
    g_mutex_lock(&arrays->lock);
    stats_merge(arrays->total, &stats);
    g_mutex_unlock(&arrays->lock);
}

void stats_judge_arrays(ErrorStats *stats, const Judge *judge, const void *const operands[],
                        const void *results, size_t count)
{
    JudgedArrays arrays = {
        .judge = judge, .operands = operands, .results = results, .count = count, .total = stats
    };
    g_mutex_init(&arrays.lock);
    parallel_for((count + BLOCK - 1) / BLOCK, judge_share, &arrays);
    g_mutex_clear(&arrays.lock);
}
