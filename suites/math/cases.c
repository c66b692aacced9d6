#include "suites/math/cases.h"

#include "base/array.h"

enum {
    WIDE = TYPES_F32 | TYPES_F64,
    USUAL = TYPES_F16 | WIDE,
    ARITHMETIC = TYPES_ARITHMETIC_FLOAT,
    NARROW = TYPES_FLOAT & ~WIDE,
    INTEGERS = TYPES_INTEGER | DTYPE_BIT(DTYPE_BOOL),
};

/* The quick depth has each variant of these. */
static const OperationId *const popular = OPS(OP_ADD, OP_SUB, OP_MUL, OP_DIV, OP_FMOD, OP_POW,
                                              OP_MAX, OP_MIN, OP_SELECT, OP_EXP, OP_SQRT, OP_TANH);

/* These are about special values or exact bits, which a fast-math build may assume away. */
static const OperationId *const about_specials =
    OPS(OP_NAN, OP_NEXTAFTER, OP_ISNAN, OP_ISINF, OP_ISFINITE, OP_ISNORMAL, OP_ISORDERED,
        OP_ISUNORDERED, OP_SIGNBIT, OP_ILOGB, OP_LOGB, OP_FREXP, OP_FREXP_EXP, OP_REMQUO_QUO,
        OP_LGAMMA, OP_LGAMMA_R, OP_LGAMMA_R_SIGN);

/* A family has a case for every function that its variant suits, in each of `types`. The last three
 * fields are the types in which the quick depth has every function, the common functions, and the
 * popular ones. */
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
    /* Only f32 has fast-math bounds. In a vector, one NaN could rightly spoil the other lanes. */
    { VARIANT_FAST, 1, TYPES_F32, 0, TYPES_F32, TYPES_F32 },
};

static const char *const suffixes[] = {
    [VARIANT_PLAIN] = "",       [VARIANT_VIA_F32] = ".viaf32", [VARIANT_INTEGERS] = ".tof32",
    [VARIANT_MIXED] = ".mixed", [VARIANT_LITERAL] = ".lit",    [VARIANT_SAME] = ".same",
    [VARIANT_FAST] = ".fast",
};

static bool suits(const MathCase *test, const Operation *op)
{
    bool takes_integer = op->flags & OPERATION_INTEGER_LAST;
    bool selects = op->arity == 3 && takes_integer;
    if (op->flags & OPERATION_APPROXIMATE)
        return test->type == DTYPE_F32 && test->variant == VARIANT_PLAIN;
    switch (test->variant) {
    case VARIANT_VIA_F32:
        /* These depend on the format, so their f32 result says nothing about a narrow type. */
        return !operation_in(op, OPS(OP_NAN, OP_NEXTAFTER, OP_ISNORMAL));
    case VARIANT_INTEGERS:
        return !takes_integer;
    case VARIANT_MIXED:
        return op->arity != 1;
    case VARIANT_LITERAL:
        return op->arity == 2 || selects;
    case VARIANT_SAME:
        return (op->arity == 2 && !takes_integer) || selects;
    case VARIANT_FAST:
        return !operation_in(op, about_specials);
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

/* Each operand is the scalar in turn, except that both limits of clamp are scalars together. The
 * name has a letter for each operand: s for a scalar, and v for a vector. */
static void add_mixed(CaseList *list, MathCase spec, const char *batch, const char *stem)
{
    const Operation *op = spec.function;
    unsigned arity = op->arity, last = operation_id(op) == OP_CLAMP ? 2 : arity;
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
    bool is_popular = operation_in(function, popular);
    unsigned quick = family->quick_every | (function->domain.is_common ? family->quick_common : 0) |
                     (is_popular ? family->quick_popular : 0);
    if ((function->flags & OPERATION_NATIVE) && spec.lanes > 1)
        quick = 0;
    if ((list->depth == DEPTH_QUICK && !dtype_in(type, quick)) || !suits(&spec, function))
        return;

    /* A batch is built whole, so the common functions are kept apart from the hundred others. */
    const char *suffix = suffixes[spec.variant];
    g_autofree char *shape = g_strdup_printf("%s.v%u", dtypes[type].name, spec.lanes);
    g_autofree char *stem = g_strconcat(function->name, ".", shape, NULL);
    g_autofree char *batch =
        spec.variant != VARIANT_PLAIN && dtype_in(type, quick)
            ? g_strconcat("popular", suffix, NULL)
            : g_strconcat(shape, suffix, function->domain.is_common ? "" : ".others", NULL);
    spec.coverage = coverage_of(&spec, list->depth);
    g_autofree char *name = g_strconcat(stem, suffix, NULL);
    /* A sweep takes far longer than a build, so a swept case is a batch of its own. */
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

unsigned math_literals(const MathCase *test, MathLiteral literals[MATH_MAX_LITERALS])
{
    static const double values[] = { 0, 1, -1, 2, 0.5, -0.5 };
    const Operation *op = test->function;
    unsigned count = 0;
    for (unsigned k = 0; test->variant == VARIANT_LITERAL && k < op->arity; k++) {
        Dtype type = operation_operand_type(op, test->type, k);
        /* An integer has no halves, and the condition of select is only false or true. */
        size_t usable = dtype_is_float(type) ? G_N_ELEMENTS(values) : op->arity == 3 ? 2 : 4;
        for (size_t i = 0; i < usable; i++)
            literals[count++] = (MathLiteral){ k, bits_of_number(type, values[i]) };
    }
    return count;
}

const Operation *math_other_result(const MathCase *test)
{
    /* Not every API has vector forms of these functions, so only scalar cases are checked. */
    if (test->variant != VARIANT_PLAIN || test->lanes != 1)
        return NULL;
    /* Any allowed sine goes with any allowed cosine. In some APIs fract has only one result, so its
     * case must not need the other, and fract_floor alone checks that pair. */
    if (operation_in(test->function, OPS(OP_SINCOS, OP_SINCOS_COS, OP_FRACT)))
        return NULL;
    for (const Operation *op = operations; op < operations + OPERATION_COUNT; op++) {
        if (op->second_result == test->function)
            return op;
    }
    return test->function->second_result;
}
