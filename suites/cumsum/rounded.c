#include "suites/cumsum/rounded.h"

#include "base/value_text.h"
#include "references/judge/loose_bound.h"

#include <math.h>

/* Elements have magnitudes in [1, 2), so all sums are whole numbers of the type's epsilon. The
 * host adds those as integers, and this many elements of f64 fit. */
enum { MAX_EXTENT = 1023 };

typedef struct {
    int64_t exact; /* in epsilons */
    double bound;
} Prefix;

/* The relative error of a sum of `terms` terms, in any order, where each addition's is `unit`. */
static double growth(size_t terms, double unit)
{
    double additions = terms ? (double)(terms - 1) : 0;
    return additions * unit < 1 ? additions * unit / (1 - additions * unit) : INFINITY;
}

bool rounded_is_decisive(Dtype type, size_t extent)
{
    /* Vulkan promises f64 no more than f32's precision. */
    double unit = fmax(dtype_gap(type, 1), dtype_gap(DTYPE_F32, 1));
    double bound = growth(extent, unit) * 2 * (double)extent;
    /* The sum without the element may itself be off by the bound, toward the right value. */
    return extent <= MAX_EXTENT && 2 * bound < 1;
}

static void build_row(const Scan *scan, Rows rows, size_t row, double unit, Random *random,
                      void *elements, Prefix *prefixes)
{
    double epsilon = dtype_gap(scan->sum, 1), magnitudes = 0;
    uint64_t one = (uint64_t)(1 / epsilon);
    Prefix prefix = { 0 };
    for (size_t i = 0; i < rows.extent; i++) {
        int64_t element = (int64_t)(one + random_below(random, one));
        magnitudes += (double)element * epsilon;
        /* Every other row cancels; the rest grow, and so round more. */
        if (row % 2 && random_below(random, 2))
            element = -element;
        Prefix before = prefix;
        prefix = (Prefix){ prefix.exact + element, growth(i + 1, unit) * magnitudes };
        size_t place = rows_place(rows, row, i);
        prefixes[place] = scan->exclusive ? before : prefix;
        dtype_store(scan->sum, elements, place,
                    dtype_encode(scan->sum, (double)element * epsilon, ROUND_NEAREST_EVEN));
    }
}

/* The exact sum can have more digits than a double, so it is subtracted in two parts. */
static double distance(double got, int64_t exact, double epsilon)
{
    int64_t low = exact % 4096;
    return fabs(got - (double)(exact - low) * epsilon - (double)low * epsilon);
}

typedef struct {
    Dtype type;
    Prefix prefix;
} Sum;

/* Written so that a NaN error fails. */
static bool is_within_bound(uint64_t bits, const void *context)
{
    const Sum *sum = context;
    return distance(dtype_decode(sum->type, bits), sum->prefix.exact, dtype_gap(sum->type, 1)) <=
           sum->prefix.bound;
}

static void compare(CaseRun *run, const AccuracyRule *add, Buffer *sums, const void *nearest,
                    const Prefix *prefixes, size_t count, const char *where)
{
    Dtype type = add->type;
    const void *results = buffer_fetch(sums);
    if (!results)
        return;
    run->result.checked += count;
    for (size_t i = 0; i < count; i++) {
        uint64_t got = dtype_load(type, results, i), exact = dtype_load(type, nearest, i);
        bool unwritten = got == (~exact & dtype_mask(type));
        const Sum sum = { type, prefixes[i] };
        if (!unwritten && is_within_bound(got, &sum))
            continue;
        run->result.unwritten += unwritten;
        double error = fabs(dtype_decode(type, got) - dtype_decode(type, exact));
        Mismatch *mismatch =
            case_result_forbid_at(&run->result, unwritten ? INFINITY : error / dtype_gap(type, 1));
        if (!mismatch)
            continue;
        mismatch->what = g_strdup_printf("element %zu of %s", i, where);
        mismatch->got = unwritten ? g_strdup("(unwritten)") : value_format_decimal(type, got);
        mismatch->exact = value_format_decimal(type, exact);
        mismatch->bound = g_strdup_printf("%.3g absolute, in any order", prefixes[i].bound);
        mismatch->clause = g_strdup(add->clause);
        run_show(run, mismatch,
                 &(MismatchSite){ buffer_argument(sums).memory, type, i, 0, got, exact,
                                  .accepts = is_within_bound, .context = &sum });
    }
}

void rounded_check(CaseRun *run, const Scan *scan, Rows rows, const char *where)
{
    Dtype type = scan->sum;
    AccuracyRule add =
        accuracy_rule(run->contract, operation_find("add"), type, run->device->info->traits[type]);
    if (add.bound.kind == BOUND_NONE) {
        run_lacks(run, "add", "the %s contract promises nothing for %s", run->contract->name,
                  dtypes[type].name);
        return;
    }

    run->result.loose_bits = loose_bits_of_ulps(type, add.ulp_scale);
    size_t count = rows_count(rows);
    double epsilon = dtype_gap(type, 1);
    g_autofree void *values = g_malloc_n(count, dtype_bytes(type));
    g_autofree void *nearest = g_malloc_n(count, dtype_bytes(type));
    Prefix *prefixes = g_new0(Prefix, count);
    for (size_t row = 0; row < rows.rows; row++)
        build_row(scan, rows, row, epsilon * add.ulp_scale, &run->random, values, prefixes);
    for (size_t i = 0; i < count; i++)
        dtype_store(type, nearest, i,
                    dtype_encode(type, (double)prefixes[i].exact * epsilon, ROUND_NEAREST_EVEN));

    g_autoptr(Buffer) elements = run_input(run, "elements", type, count, values);
    g_autoptr(Buffer) sums = run_output(run, "sums", type, count, nearest);
    scan_run(run, scan, rows, elements, sums);
    compare(run, &add, sums, nearest, prefixes, count, where);
    g_free(prefixes);
}
