/* Let u = 2^(1-p), where p is the precision that the contract promises for addition. Rounding to
 * either neighbour multiplies a sum by some 1 + d with |d| <= u. In a sum of m terms, whatever the
 * order, a term goes through at most m - 1 additions that can round, since adding zero is exact. So
 *
 *     |error| <= ((1 + u)^(m-1) - 1) * sum|x| <= (m-1)u / (1 - (m-1)u) * sum|x| = B.
 *
 * Dropping a term moves the true sum by at least 1, and rounding can move it back by at most B. A
 * dropped term is therefore rejected whenever 2B < 1. */
#include "suites/lib/oracle_sum.h"

#include "references/judge/loose_bound.h"
#include "suites/lib/draw.h"

#include <math.h>

/* An ExactSum has room for this many terms of f64. */
enum { MAX_TERMS = 1023 };

typedef struct {
    const ExactSum *sums;
    double unit;
    const char *clause;
} SumBounds;

double draw_rounding_term(Random *random, Dtype type)
{
    double epsilon = dtype_gap(type, 1);
    uint64_t one = (uint64_t)(1 / epsilon);
    return (double)(one + random_below(random, one)) * epsilon;
}

void exact_sum_add(ExactSum *sum, Dtype type, double term)
{
    g_assert(fabs(term) >= 1 && fabs(term) < 2 && sum->terms < MAX_TERMS);
    sum->epsilons += (int64_t)(term / dtype_gap(type, 1));
    sum->terms++;
    sum->magnitudes += fabs(term);
}

static double error_bound(size_t terms, double magnitudes, double unit)
{
    double additions = terms ? (double)(terms - 1) : 0;
    return additions * unit < 1 ? additions * unit / (1 - additions * unit) * magnitudes : INFINITY;
}

bool sum_is_decisive(Dtype type, size_t terms)
{
    double unit = ldexp(1, 1 - portable_precision(type));
    return terms <= MAX_TERMS && 2 * error_bound(terms, 2 * (double)terms, unit) < 1;
}

static double bound_at(const Oracle *oracle, size_t index)
{
    const SumBounds *bounds = oracle->context;
    return error_bound(bounds->sums[index].terms, bounds->sums[index].magnitudes, bounds->unit);
}

static Ruling rule_on_sum(const Oracle *oracle, size_t index, uint64_t bits)
{
    const SumBounds *bounds = oracle->context;
    Dtype type = oracle->expected->type;
    double got = dtype_decode(type, bits), epsilon = dtype_gap(type, 1);
    /* The exact sum can have more digits than a double, so it is subtracted in two parts. */
    int64_t exact = bounds->sums[index].epsilons, low = exact % 4096;
    double error = fabs(got - (double)(exact - low) * epsilon - (double)low * epsilon);
    /* An error that is NaN fails this test. */
    if (error <= bound_at(oracle, index))
        return (Ruling){ VERDICT_ALLOWED };
    double distance = fabs(got - array_get_number(oracle->expected, index)) / epsilon;
    return (Ruling){ VERDICT_FORBIDDEN, .distance = distance };
}

static void describe_sum(const Oracle *oracle, size_t index, G_GNUC_UNUSED uint64_t got,
                         Mismatch *mismatch)
{
    mismatch->bound = g_strdup_printf("%.3g absolute, in any order", bound_at(oracle, index));
    mismatch->clause = g_strdup(((const SumBounds *)oracle->context)->clause);
}

Oracle *oracle_sum(CaseRun *run, Dtype type, const ExactSum *sums, size_t count, const char *where)
{
    AccuracyRule add =
        accuracy_rule(run->contract, &operations[OP_ADD], type, run->device->info->traits[type]);
    if (add.bound.kind == BOUND_NONE)
        run_lacks(run, SKIP_API, "add", "the %s contract promises nothing for %s",
                  run->contract->name, dtypes[type].name);
    else
        run->result.loose_bits = loose_bits_of_ulps(type, add.ulp_scale);

    double epsilon = dtype_gap(type, 1);
    Array *nearest = run_array(run, type, shape_flat(count));
    for (size_t i = 0; i < count; i++)
        array_set_number(nearest, i, (double)sums[i].epsilons * epsilon);
    SumBounds bounds = { sums, epsilon * add.ulp_scale, add.clause };
    Oracle *oracle = oracle_new(run, nearest, rule_on_sum,
                                run_own(run, g_memdup2(&bounds, sizeof bounds), g_free));
    oracle->where = where;
    oracle->describe = describe_sum;
    return oracle;
}
