#include "references/explain.h"

#include "references/bound.h"
#include "references/value_text.h"

#include <fenv.h>
#include <math.h>

/* The allowed set is found by asking the judge, so the two cannot disagree. A value's rank is its
 * place in ascending order, with -0 just below +0. */
typedef struct {
    const Judge *judge;
    const uint64_t *operands;
    Dtype type;
} Search;

typedef struct {
    int64_t first, last;
} Run;

static uint64_t bits_at(Dtype type, int64_t rank)
{
    return rank < 0 ? dtype_sign_bit(type) | (uint64_t)(-rank - 1) : (uint64_t)rank;
}

static int64_t rank_of(Dtype type, double value)
{
    uint64_t bits = dtype_encode(type, value, ROUND_NEAREST_EVEN), sign = dtype_sign_bit(type);
    return bits & sign ? -(int64_t)(bits ^ sign) - 1 : (int64_t)bits;
}

static bool allows(const Search *search, uint64_t bits)
{
    return judge_exactly(search->judge, search->operands, bits).verdict == VERDICT_ALLOWED;
}

static bool allows_rank(const Search *search, int64_t rank)
{
    uint64_t bits = bits_at(search->type, rank);
    return !isnan(dtype_decode(search->type, bits)) && allows(search, bits);
}

/* Strides double while they succeed and then halve. */
static int64_t run_end(const Search *search, int64_t rank, int direction)
{
    int64_t end = (int64_t)dtypes[search->type].max_bits + 1;
    bool growing = true;
    for (int64_t stride = 1; stride > 0;) {
        bool fits = direction > 0 ? rank <= end - stride : rank >= stride - end - 1;
        if (fits && allows_rank(search, rank + direction * stride))
            rank += direction * stride;
        else
            growing = false;
        stride = growing && stride < INT64_MAX / 2 ? stride * 2 : stride / 2;
    }
    return rank;
}

static void add_run(const Search *search, GArray *runs, double seed)
{
    if (isnan(seed))
        return;
    int64_t rank = rank_of(search->type, seed);
    unsigned place = 0;
    while (place < runs->len && g_array_index(runs, Run, place).last < rank)
        place++;
    bool known = place < runs->len && g_array_index(runs, Run, place).first <= rank;
    if (!known && allows_rank(search, rank)) {
        Run run = { run_end(search, rank, -1), run_end(search, rank, 1) };
        g_array_insert_val(runs, place, run);
    }
}

/* Each run of allowed values holds a neighbour of some exact result, or a special value. */
static GArray *find_runs(const Search *search, const double *x)
{
    GArray *runs = g_array_new(false, false, sizeof(Run));
    g_autoptr(GArray) seeds = judge_landmarks(search->judge, x);
    for (unsigned i = 0; i < seeds->len; i++)
        add_run(search, runs, g_array_index(seeds, double, i));
    return runs;
}

static char *describe_integers(const Search *search, const double *x)
{
    const Judge *judge = search->judge;
    GString *text = g_string_new(NULL);
    g_autoptr(GArray) seeds = judge_landmarks(judge, x);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < seeds->len; i++) {
        int value = (int)g_array_index(seeds, double, i);
        value *= judge->op->flags & OPERATOR_PREDICATE ? judge->truth : 1;
        if (g_hash_table_add(seen, GINT_TO_POINTER(value)) && allows(search, (uint32_t)value))
            g_string_append_printf(text, "%s%d", text->len ? " or " : "", value);
    }
    if (judge->own.terms & (TERM_SEVEN_BITS | TERM_THREE_BITS))
        g_string_append_printf(text, ", modulo %d", judge->own.terms & TERM_SEVEN_BITS ? 128 : 8);
    return g_string_free(text, false);
}

static char *describe_allowed(const Judge *judge, const uint64_t *operands, const double *x)
{
    Search search = { judge, operands, operator_result_type(judge->op, judge->type) };
    if (!dtype_is_float(search.type))
        return describe_integers(&search, x);

    GString *text = g_string_new(NULL);
    g_autoptr(GArray) runs = find_runs(&search, x);
    for (unsigned i = 0; i < runs->len; i++) {
        Run run = g_array_index(runs, Run, i);
        g_autofree char *first = value_format(search.type, bits_at(search.type, run.first));
        g_autofree char *last = value_format(search.type, bits_at(search.type, run.last));
        g_string_append(text, i ? " or " : "");
        if (run.first == run.last)
            g_string_append(text, first);
        else
            g_string_append_printf(text, "[%s, %s]", first, last);
    }
    if (allows(&search, dtype_encode(search.type, NAN, ROUND_NEAREST_EVEN)))
        g_string_append(text, text->len ? " or nan" : "nan");
    return g_string_free(text, false);
}

static char *describe_bound(const Judge *judge, const double *x)
{
    if (judge->wide) {
        g_autofree char *inner = describe_bound(judge->wide, x);
        return g_strconcat(inner, " in f32, then narrowed", NULL);
    }
    const Stage stage = { .kind = STAGE_MPFR };
    Exact exact = exact_evaluate(&stage, judge->op, judge->type, x);
    Bound bound = promise_bound(&judge->own, x);
    if (exact.prescribed && !(judge->own.terms & TERM_NOTHING_PRESCRIBED))
        return g_strdup("a prescribed result");
    switch (bound.kind) {
    case BOUND_ULP:
        return g_strdup_printf("%.10g ulp", bound.amount);
    case BOUND_STEPS:
        return g_strdup_printf("%g ulp from the rounded result", bound.amount);
    case BOUND_ABSOLUTE:
        return g_strdup_printf("an absolute error of 2^%.0f", log2(bound.amount));
    case BOUND_INHERITED:
        return g_strdup("the error of the formula");
    default:
        return g_strdup("correct rounding");
    }
}

static Explanation describe(const Judge *judge, const uint64_t *operands, uint64_t got)
{
    double x[MAX_OPERANDS] = { 0 };
    judge_decode(judge, operands, x);
    GString *call = g_string_new(judge->op->name);
    for (unsigned i = 0; i < operator_arity(judge->op); i++) {
        g_autofree char *operand =
            value_format(operator_operand_type(judge->op, judge->type, i), operands[i]);
        g_string_append_printf(call, "%s%s", i ? ", " : "(", operand);
    }
    g_string_append_c(call, ')');

    Ruling ruling = judge_exactly(judge, operands, got);
    bool undefined = ruling.verdict == VERDICT_UNDEFINED;
    return (Explanation){
        .ruling = ruling,
        .call = g_string_free(call, false),
        .got = value_format(operator_result_type(judge->op, judge->type), got),
        .exact = exact_format(judge->op, x),
        .allowed = undefined ? g_strdup("any value") : describe_allowed(judge, operands, x),
        .bound = undefined ? g_strdup("no promise") : describe_bound(judge, x),
        .clause = judge->own.clause,
    };
}

Explanation explain(const Judge *judge, const uint64_t *operands, uint64_t got)
{
    fenv_t inherited;
    fegetenv(&inherited);
    fesetenv(FE_DFL_ENV);
    Explanation explanation = describe(judge, operands, got);
    fesetenv(&inherited);
    return explanation;
}

static double reach_at(const Judge *judge, Stage *stage, const double *x)
{
    Formula formula = { stage, &judge->steps };
    Tolerance tolerance;
    Exact exact = exact_evaluate(stage, judge->op, judge->type, x);
    if (!bound_resolve(&formula, &judge->own, promise_bound(&judge->own, x), x, &tolerance))
        return NAN;
    if (exact.prescribed && !(judge->own.terms & TERM_NOTHING_PRESCRIBED))
        return 0;
    return bound_in_ulps(stage, &tolerance, &exact);
}

double explain_reach(const Judge *judge, const uint64_t *operands)
{
    double x[MAX_OPERANDS] = { 0 };
    judge_decode(judge, operands, x);
    Stage screen = { .kind = STAGE_LENIENT };
    double reach = reach_at(judge, &screen, x);
    return screen.stuck ? reach_at(judge, &(Stage){ .kind = STAGE_MPFR }, x) : reach;
}

void explanation_clear(Explanation *explanation)
{
    g_free(explanation->call);
    g_free(explanation->got);
    g_free(explanation->exact);
    g_free(explanation->allowed);
    g_free(explanation->bound);
}
