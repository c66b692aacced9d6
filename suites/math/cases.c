#include "suites/math/cases.h"

#include "references/contracts/contract.h"

enum {
    WIDE = TYPES_F32 | TYPES_F64,
    USUAL = TYPES_F16 | WIDE,
    ARITHMETIC = TYPES_ARITHMETIC_FLOAT,
    NARROW = TYPES_FLOAT & ~WIDE,
    INTEGERS = TYPES_INTEGER | DTYPE_BIT(DTYPE_BOOL),
};

static const char popular[] = "add sub mul div fmod pow max min select exp sqrt tanh";
/* What these promise, or what they are for, a fast-math build may assume away. */
static const char about_specials[] =
    "nan nextafter isnan isinf isfinite isnormal isordered isunordered signbit ilogb logb frexp "
    "frexp_exp remquo_quo lgamma lgamma_r lgamma_r_sign";

/* Each row lists every function that its variant suits, in every one of `types`. The quick depth
 * has every function, the common ones or the popular ones, in the types of that column. */
typedef struct {
    MathVariant variant;
    unsigned lanes, types;
    unsigned quick_every, quick_common, quick_popular;
} MathFamily;

static const MathFamily families[] = {
    { VARIANT_PLAIN, 1, TYPES_FLOAT, ARITHMETIC, 0, TYPES_FP8 },
    { VARIANT_PLAIN, 2, ARITHMETIC, 0, USUAL, TYPES_BF16 },
    { VARIANT_PLAIN, 3, ARITHMETIC, 0, USUAL },
    { VARIANT_PLAIN, 4, ARITHMETIC, TYPES_F16 | TYPES_F32, USUAL },
    { VARIANT_PLAIN, 6, ARITHMETIC },
    { VARIANT_PLAIN, 8, ARITHMETIC },
    { VARIANT_PLAIN, 16, ARITHMETIC },
    { VARIANT_VIA_F32, 1, NARROW, 0, 0, NARROW },
    { VARIANT_INTEGERS, 1, INTEGERS, 0, 0, DTYPE_BIT(DTYPE_I32) },
    { VARIANT_MIXED, 2, ARITHMETIC },
    { VARIANT_MIXED, 3, ARITHMETIC },
    { VARIANT_MIXED, 4, ARITHMETIC, 0, 0, TYPES_F32 },
    { VARIANT_MIXED, 6, ARITHMETIC },
    { VARIANT_MIXED, 8, ARITHMETIC },
    { VARIANT_MIXED, 16, ARITHMETIC },
    { VARIANT_LITERAL, 1, ARITHMETIC, 0, 0, TYPES_F32 },
    { VARIANT_LITERAL, 4, ARITHMETIC },
    { VARIANT_SAME, 1, ARITHMETIC, 0, 0, TYPES_F32 },
    { VARIANT_SAME, 4, ARITHMETIC },
    /* Only f32 has bounds. In a vector, one NaN could rightly spoil the other lanes. */
    { VARIANT_FAST, 1, TYPES_F32, 0, TYPES_F32, TYPES_F32 },
};

static const char *const suffixes[] = {
    [VARIANT_PLAIN] = "",       [VARIANT_VIA_F32] = ".viaf32", [VARIANT_INTEGERS] = ".tof32",
    [VARIANT_MIXED] = ".mixed", [VARIANT_LITERAL] = ".lit",    [VARIANT_SAME] = ".same",
    [VARIANT_FAST] = ".fast",
};

static bool suits(const MathCase *test, const Operation *op)
{
    bool takes_integer = op->flags & OPERATION_INTEGER_LAST,
         selects = op->arity == 3 && takes_integer;
    if (op->flags & OPERATION_APPROXIMATE)
        return test->type == DTYPE_F32 && test->variant == VARIANT_PLAIN;
    switch (test->variant) {
    case VARIANT_VIA_F32:
        /* These describe a format, so f32's answer is of no use to another. */
        return !contract_lists("nan nextafter isnormal", op->name);
    case VARIANT_INTEGERS:
        return !takes_integer;
    case VARIANT_MIXED:
        return op->arity != 1;
    case VARIANT_LITERAL:
        return op->arity == 2 || selects;
    case VARIANT_SAME:
        return (op->arity == 2 && !takes_integer) || selects;
    case VARIANT_FAST:
        return !contract_lists(about_specials, op->name);
    default:
        return true;
    }
}

static MathCoverage coverage_of(const MathCase *test, Depth depth)
{
    const Operation *op = test->function;
    bool varies_freely = test->variant == VARIANT_PLAIN || test->variant == VARIANT_VIA_F32 ||
                         test->variant == VARIANT_FAST;
    if (depth < DEPTH_EXHAUSTIVE || !varies_freely || op->arity == 3 ||
        (op->flags & OPERATION_INTEGER_LAST))
        return COVERAGE_SAMPLED;
    unsigned bits = op->arity * dtype_width(test->type);
    return bits < 32 ? COVERAGE_COUNTED : bits == 32 ? COVERAGE_SWEPT : COVERAGE_SAMPLED;
}

/* One scalar at a time, except that clamp has a form with both limits scalar. */
static void add_mixed(CaseList *list, MathCase spec, const char *batch, const char *stem)
{
    const Operation *op = spec.function;
    unsigned arity = op->arity, last = strcmp(op->name, "clamp") == 0 ? 2 : arity;
    for (unsigned place = 0; place < last; place++) {
        char shape[MAX_OPERANDS + 1] = "";
        spec.scalars = place == 1 && last < arity ? 6 : 1U << place;
        for (unsigned k = 0; k < arity; k++)
            shape[k] = spec.scalars >> k & 1 ? 's' : 'v';
        case_list_add(list, &spec, sizeof spec, batch, "%s.%s", stem, shape);
    }
}

static void add_case(CaseList *list, const MathFamily *family, Dtype type,
                     const Operation *function)
{
    MathCase spec = { function, type, family->lanes, family->variant };
    bool is_popular = contract_lists(popular, function->name);
    unsigned quick = family->quick_every | (function->domain.is_common ? family->quick_common : 0) |
                     (is_popular ? family->quick_popular : 0);
    if (g_str_has_prefix(function->name, "native_") && spec.lanes > 1)
        quick = 0;
    if ((list->depth == DEPTH_QUICK && !dtype_in(type, quick)) || !suits(&spec, function))
        return;

    /* A batch is built whole, so one case should not have to wait for a hundred functions. */
    const char *suffix = suffixes[spec.variant];
    g_autofree char *shape = g_strdup_printf("%s.v%u", dtypes[type].name, spec.lanes);
    g_autofree char *stem = g_strconcat(function->name, ".", shape, NULL);
    g_autofree char *batch =
        spec.variant != VARIANT_PLAIN && dtype_in(type, quick)
            ? g_strconcat("popular", suffix, NULL)
            : g_strconcat(shape, suffix, function->domain.is_common ? "" : ".others", NULL);
    /* Beside a sweep, building is cheap. */
    spec.coverage = coverage_of(&spec, list->depth);
    g_autofree char *name = g_strconcat(stem, suffix, NULL);
    if (spec.coverage == COVERAGE_SWEPT)
        case_list_add(list, &spec, sizeof spec, name, "%s", name);
    else if (spec.variant == VARIANT_MIXED)
        add_mixed(list, spec, batch, stem);
    else
        case_list_add(list, &spec, sizeof spec, batch, "%s", name);
    if (spec.coverage != COVERAGE_SAMPLED)
        case_list_sweeps(list, UINT64_C(1) << function->arity * dtype_width(type));
}

static void add_cases(CaseList *list, const MathFamily *family, Dtype type, bool common)
{
    for (const Operation *op = operations; op < operations + OPERATION_COUNT; op++) {
        if (op->domain.low < op->domain.high && op->domain.is_common == common)
            add_case(list, family, type, op);
    }
}

void math_list_cases(CaseList *list)
{
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        for (const MathFamily *family = families; family < families + G_N_ELEMENTS(families);
             family++) {
            if (dtype_in(type, family->types)) {
                add_cases(list, family, type, true);
                add_cases(list, family, type, false);
            }
        }
    }
}
