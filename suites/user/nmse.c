#include "suites/user/nmse.h"

#include "base/parallel.h"

#include <inttypes.h>
#include <math.h>

enum {
    CHUNK = 512,
    /* The sums are rounded in a fixed order, whatever the number of threads. */
    CHUNKS_AT_ONCE = 256,
    /* A sum of squared errors below this power of two is too small for any type to show. */
    NEGLIGIBLE_EXPONENT = -2200,
};

typedef struct {
    Enclosure errors, sizes; /* their squares, summed */
    uint64_t count;
} SquareSums;

typedef struct {
    const OutputChecker *checker;
    const Oracle *oracle;
    const Results *results;
    unsigned level;
    size_t first;
    SquareSums *chunks;
} NmseJob;

static void sums_init(SquareSums *sums, unsigned level)
{
    enclosure_init(&sums->errors, formula_precisions[level]);
    enclosure_init(&sums->sizes, formula_precisions[level]);
    enclosure_set(&sums->errors, DTYPE_U64, 0);
    enclosure_set(&sums->sizes, DTYPE_U64, 0);
    sums->count = 0;
}

static void sums_clear(SquareSums *sums)
{
    enclosure_clear(&sums->errors);
    enclosure_clear(&sums->sizes);
}

static void add_enclosure(Enclosure *sum, const Enclosure *term)
{
    mpfr_add(sum->low, sum->low, term->low, MPFR_RNDD);
    mpfr_add(sum->high, sum->high, term->high, MPFR_RNDU);
    sum->is_unknown |= term->is_unknown;
}

/* Adds the square of the distance between a result and an expected value. */
static void add_square(Enclosure *sum, Dtype type, uint64_t bits, const Enclosure *expected,
                       Enclosure *spare)
{
    MPFR_DECL_INIT(point, NUMBER_BITS);
    number_load(point, type, bits);
    enclosure_measure(spare, point, expected);
    mpfr_sqr(spare->low, spare->low, MPFR_RNDD);
    mpfr_sqr(spare->high, spare->high, MPFR_RNDU);
    add_enclosure(sum, spare);
}

/* `spare` holds the result if the value is a listed one. */
static const Enclosure *expected_at(OutputChecker *checker, size_t index, unsigned level,
                                    Enclosure *spare)
{
    Dtype type = checker->argument->type;
    if (!checker->argument->formula) {
        enclosure_set(spare, type, dtype_load(type, checker->expected, index));
        return spare;
    }
    const Enclosure *value = checker_evaluate(checker, index, level);
    while (value->is_unknown && ++level < FORMULA_PRECISIONS)
        value = checker_evaluate(checker, index, level);
    return value;
}

/* A value that overflows the type would hide the errors of all the others. */
static bool is_in_range(Dtype type, mpfr_srcptr value)
{
    if (dtype_is_float(type))
        return isfinite(dtype_decode(type, number_round(type, value)));
    return mpfr_number_p(value) &&
           mpfr_cmp_d(value, dtype_decode(type, dtype_limit(type, LIMIT_LOWEST)) - 1) >= 0 &&
           mpfr_cmp_d(value, dtype_decode(type, dtype_limit(type, LIMIT_MAX)) + 1) <= 0;
}

static void measure_chunk(size_t chunk, void *context)
{
    const NmseJob *job = context;
    g_auto(OutputChecker) checker = checker_copy(job->checker);
    const Array *results = &job->results->values;
    Dtype type = results->type;
    SquareSums *sums = &job->chunks[chunk];
    sums_init(sums, job->level);
    Enclosure listed, spare;
    enclosure_init(&listed, NUMBER_BITS);
    enclosure_init(&spare, formula_precisions[job->level]);
    size_t first = job->first + chunk * CHUNK, end = MIN(first + CHUNK, results->count);
    for (size_t i = first; i < end; i++) {
        const Enclosure *expected = expected_at(&checker, i, job->level, &listed);
        sums->sizes.is_unknown |= expected->is_unknown;
        if (expected->is_unknown || !is_in_range(type, expected->low) ||
            !is_in_range(type, expected->high))
            continue;
        sums->count++;
        add_square(&sums->sizes, DTYPE_U8, 0, expected, &spare);
        if (isfinite(array_get_number(results, i)) &&
            !results_unwritten(job->results, job->oracle, i))
            add_square(&sums->errors, type, array_get(results, i), expected, &spare);
    }
    /* A formula's squares may lie beyond the exponents that MPFR has without an evaluator. */
    Enclosure *const both[] = { &sums->errors, &sums->sizes };
    for (size_t i = 0; i < G_N_ELEMENTS(both); i++) {
        if (mpfr_cmp_ui_2exp(both[i]->low, 1, 2L * NEGLIGIBLE_EXPONENT) < 0)
            mpfr_set_zero(both[i]->low, 1);
        if (!mpfr_zero_p(both[i]->high) &&
            mpfr_cmp_ui_2exp(both[i]->high, 1, 2L * NEGLIGIBLE_EXPONENT) < 0)
            mpfr_set_ui_2exp(both[i]->high, 1, 2L * NEGLIGIBLE_EXPONENT, MPFR_RNDU);
    }
    enclosure_clear(&listed);
    enclosure_clear(&spare);
}

static void measure_all(CaseRun *run, NmseJob job, SquareSums *all)
{
    g_autofree SquareSums *chunks = job.chunks = g_new(SquareSums, CHUNKS_AT_ONCE);
    size_t end = job.results->values.count;
    for (; job.first < end; job.first += (size_t)CHUNKS_AT_ONCE * CHUNK) {
        size_t count = MIN(CHUNKS_AT_ONCE, (end - job.first + CHUNK - 1) / CHUNK);
        parallel_for(count, measure_chunk, &job);
        for (size_t i = 0; i < count; i++) {
            add_enclosure(&all->errors, &chunks[i].errors);
            add_enclosure(&all->sizes, &chunks[i].sizes);
            all->count += chunks[i].count;
            sums_clear(&chunks[i]);
        }
        run->on_progress();
    }
}

/* Changes the sums. */
static Nmse judge_sums(SquareSums *sums, double tolerance)
{
    const Enclosure *errors = &sums->errors;
    Enclosure *allowed = &sums->sizes;
    MPFR_DECL_INIT(value, 53);
    mpfr_div(value, errors->low, allowed->low, MPFR_RNDN);
    Nmse nmse = { mpfr_zero_p(errors->low) ? 0 : mpfr_get_d(value, MPFR_RNDN) };
    mpfr_mul_d(allowed->low, allowed->low, tolerance, MPFR_RNDD);
    mpfr_mul_d(allowed->high, allowed->high, tolerance, MPFR_RNDU);
    if (allowed->is_unknown)
        mpfr_set_inf(allowed->high, 1);
    nmse.is_exceeded = mpfr_greater_p(errors->low, allowed->high);
    nmse.is_undecided = !nmse.is_exceeded && mpfr_greater_p(errors->high, allowed->low) &&
                        mpfr_cmp_ui_2exp(errors->high, 1, NEGLIGIBLE_EXPONENT) > 0;
    mpfr_sqrt(value, allowed->high, MPFR_RNDU);
    nmse.reach = fmin(mpfr_get_d(value, MPFR_RNDU), DBL_MAX);
    mpfr_div_ui(value, allowed->low, MAX(sums->count, 1), MPFR_RNDD);
    mpfr_sqrt(value, value, MPFR_RNDD);
    nmse.share = mpfr_get_d(value, MPFR_RNDD);
    return nmse;
}

Nmse nmse_measure(CaseRun *run, const OutputChecker *checker, const Oracle *oracle,
                  const Results *results)
{
    Nmse nmse = { .is_undecided = true };
    for (unsigned level = 0; level < FORMULA_PRECISIONS && nmse.is_undecided; level++) {
        SquareSums sums;
        sums_init(&sums, level);
        measure_all(run, (NmseJob){ checker, oracle, results, level }, &sums);
        nmse = judge_sums(&sums, checker->argument->tolerance.nmse);
        sums_clear(&sums);
    }
    return nmse;
}

char *nmse_check_source(OutputChecker *checker, const Nmse *nmse)
{
    const CaseArgument *argument = checker->argument;
    Dtype type = argument->type;
    GString *text =
        g_string_new("/* Each result's exact value, and the nearest that its type has. */\n"
                     "static const struct { long double exact; Bits nearest; } expected[] = {\n");
    Enclosure listed;
    enclosure_init(&listed, NUMBER_BITS);
    for (size_t i = 0; i < argument_length(argument); i++) {
        const Enclosure *value = expected_at(checker, i, 0, &listed);
        uint64_t nearest = 0;
        char exact[64] = "NAN";
        if (!value->is_unknown && is_in_range(type, value->low)) {
            mpfr_snprintf(exact, sizeof exact, "%#.21RgL", value->low);
            nearest = number_nearest(type, value->low);
        }
        g_string_append_printf(text, "    { %s, 0x%" PRIx64 " },\n", exact, nearest);
    }
    enclosure_clear(&listed);
    g_string_append_printf(
        text,
        "};\n\n"
        "/* Errors that come only from rounding to the type do not fail. */\n"
        "static bool check(void)\n{\n"
        "    const Bits *got = download(RESULTS, 0, RESULTS->bytes);\n"
        "    long double errors = 0, sizes = 0;\n"
        "    bool is_rounding = true;\n"
        "    for (size_t i = 0; i < sizeof expected / sizeof *expected; i++) {\n"
        "        long double exact = expected[i].exact, error = number(got[i]) - exact;\n"
        "        if (isnan(exact))\n            continue;\n"
        "        errors += error * error;\n"
        "        sizes += exact * exact;\n"
        "        is_rounding &= got[i] == expected[i].nearest || (-%1$a <= error && error <= "
        "%1$a);\n"
        "    }\n"
        "    puts(WHAT);\n"
        "    print_value(\"got\", got[SEEN_ELEMENT]);\n"
        "    printf(\"the nmse is %%.4Lg, and at most %2$g is allowed\\n\", errors / sizes);\n"
        "    return errors <= %2$.17g * sizes || is_rounding;\n}\n",
        nmse->share, argument->tolerance.nmse);
    return g_string_free(text, false);
}
