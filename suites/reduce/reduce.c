/* Reductions of every type, along every axis, on the sizes and values where they go wrong. */
#include "suites/reduce/check.h"

enum {
    ALL = DTYPE_BIT(DTYPE_COUNT) - 1,
    NUMBERS = TYPES_INTEGER | TYPES_ARITHMETIC_FLOAT,
    FLOATS = TYPES_ARITHMETIC_FLOAT,
    COMMON = DTYPE_BIT(DTYPE_I32) | TYPES_F32,
    /* At quick depth, each width and each kind of number. */
    SAMPLE = COMMON | FLOATS | DTYPE_BIT(DTYPE_I8) | DTYPE_BIT(DTYPE_U16) | DTYPE_BIT(DTYPE_U64),
};

/* What a scenario applies to. */
enum {
    ARITHMETIC = 1 << 0,
    COMPARISONS = 1 << 1,
    WIDENED = 1 << 2,  /* sums in a wider accumulator */
    NARROWED = 1 << 3, /* the same, cast back to the elements' type */
    CAST = 1 << 4,     /* sums cast to an integer */
    PLAIN = ARITHMETIC | COMPARISONS,
    EVERY = PLAIN | WIDENED | NARROWED | CAST,
};

static const struct {
    Method method;
    unsigned types, quick_types; /* of the accumulator */
} methods[] = {
    { { "serial", TEAM_GROUP, true }, ALL, TYPES_F32 },
    { { "shared", TEAM_GROUP }, ALL, SAMPLE },
    { { "subgroups", TEAM_SUBGROUPS }, TYPES_SUBGROUP, COMMON },
    { { "partial_subgroups", TEAM_PARTIAL_SUBGROUPS }, TYPES_SUBGROUP, COMMON },
};

static const struct {
    unsigned kind;
    Dtype element, accumulator, result;
    bool quick;
} mixed_sums[] = {
    { CAST, DTYPE_F32, DTYPE_F32, DTYPE_I32, true },
    { CAST, DTYPE_F32, DTYPE_F32, DTYPE_I64 },
    { CAST, DTYPE_F64, DTYPE_F64, DTYPE_I32 },
    { CAST, DTYPE_F16, DTYPE_F16, DTYPE_I32 },
    { WIDENED, DTYPE_BOOL, DTYPE_I32, DTYPE_I32 },
    { WIDENED, DTYPE_I8, DTYPE_I32, DTYPE_I32, true },
    { WIDENED, DTYPE_U8, DTYPE_U32, DTYPE_U32 },
    { WIDENED, DTYPE_I16, DTYPE_I32, DTYPE_I32 },
    { WIDENED, DTYPE_I32, DTYPE_I64, DTYPE_I64 },
    { WIDENED, DTYPE_F16, DTYPE_F32, DTYPE_F32, true },
    { WIDENED, DTYPE_F8E4M3FN, DTYPE_F32, DTYPE_F32 },
    { WIDENED, DTYPE_F8E5M2, DTYPE_F32, DTYPE_F32 },
    { NARROWED, DTYPE_F16, DTYPE_F32, DTYPE_F16, true },
    { NARROWED, DTYPE_BF16, DTYPE_F32, DTYPE_BF16, true },
};

typedef struct {
    const char *name;
    const char *shapes; /* separated by spaces; rows lie along the last axis */
    Data data;
    unsigned kinds;
    unsigned types, quick_types; /* of the elements */
} Scenario;

#define UNIFORM_SHAPES "2x10 2x19 2x531"
/* With 84 rows, the deciding element visits every boundary of a row of 531. */
#define PLANTED_SHAPES "10x10 19x19 84x531 3x4099"

static const Scenario scenarios[] = {
    { "ten", "10 64x10", DATA_VARIED, CAST, ALL, ALL },
    { "primes", "3x1 3x2 9x3 9x7 9x13 5x37 5x97 5x251 3x509 3x1021 3x4099 2x10007", DATA_VARIED,
      EVERY, ALL, ALL },
    { "subgroup", "5x4 5x5 5x8 5x9 5x15 5x16 5x17 5x31 5x32 5x33 5x63 5x64 5x65 5x127 5x128 5x129",
      DATA_VARIED, EVERY, ALL, COMMON },
    { "group", "3x255 3x256 3x257 3x511 3x512 3x513 3x1023 3x1024 3x1025", DATA_VARIED, EVERY, ALL,
      COMMON },
    { "group_squared", "4095 4096 4097 16383 16384 16385 65535 65536 65537", DATA_VARIED, PLAIN,
      ALL, TYPES_F32 },
    { "millions", "2097169", DATA_VARIED, PLAIN, COMMON },
    { "last_of_many", "4097 65537 524289", DATA_ONE_WINNER, PLAIN, ALL },
    { "many_groups", "65535x129 65536x129 65537x129", DATA_VARIED, PLAIN, DTYPE_BIT(DTYPE_U8) },
    { "stall", "512 4096 32768", DATA_ONES, WIDENED | NARROWED, ALL, ALL },
    { "overflow", "2x3 2x531 2x4099", DATA_AT_LIMIT, WIDENED, ALL, ALL },
    { "one_sign", UNIFORM_SHAPES, DATA_ONE_SIGN, COMPARISONS, ALL, ALL },
    { "at_limit", UNIFORM_SHAPES, DATA_AT_LIMIT, COMPARISONS, ALL, ALL },
    { "one_winner", PLANTED_SHAPES, DATA_ONE_WINNER, PLAIN, ALL, ALL },
    { "ties", PLANTED_SHAPES, DATA_TIES, COMPARISONS, ALL, ALL },
    { "all_infinite", UNIFORM_SHAPES, DATA_ALL_INFINITE, PLAIN, FLOATS, FLOATS },
    { "one_infinite", PLANTED_SHAPES, DATA_ONE_INFINITE, PLAIN, FLOATS, TYPES_F32 },
    { "all_nan", UNIFORM_SHAPES, DATA_ALL_NAN, PLAIN, FLOATS, TYPES_F32 },
    { "first_nan", PLANTED_SHAPES, DATA_FIRST_NAN, PLAIN, FLOATS, FLOATS },
};

typedef struct {
    Reduction reduction;
    const char *shapes;
    int axis;
    Data data;
} ReduceCase;

static bool has_nan(Data data)
{
    return data == DATA_ALL_NAN || data == DATA_FIRST_NAN;
}

static bool has_specials(Data data)
{
    return has_nan(data) || data == DATA_ALL_INFINITE || data == DATA_ONE_INFINITE;
}

static void add_case(CaseList *list, ReduceCase spec, const char *variant)
{
    const Reduction *r = &spec.reduction;
    g_autoptr(GString) types = g_string_new(dtypes[r->element].name);
    if (r->accumulator != r->element)
        g_string_append_printf(types, ".acc_%s", dtypes[r->accumulator].name);
    if (r->result != r->accumulator)
        g_string_append_printf(types, ".to%s", dtypes[r->result].name);
    g_autofree char *batch =
        g_strconcat(r->method->name, dtype_is_float(r->element) ? ".float" : ".integer", NULL);
    case_list_add(list, &spec, sizeof spec, batch, "%s.%s.%s.%s", r->reducer->name, types->str,
                  r->method->name, variant);
}

static void list_axes(CaseList *list, Reduction reduction)
{
    add_case(list, (ReduceCase){ reduction, "1", ROWS_FLATTENED }, "rank0.all");
    for (int rank = 1; rank <= ROWS_MAX_RANK; rank++) {
        for (int axis = 0; axis <= rank; axis++) {
            g_autofree char *variant = axis == rank ? g_strdup_printf("rank%d.all", rank)
                                                    : g_strdup_printf("rank%d.axis%d", rank, axis);
            add_case(list,
                     (ReduceCase){ reduction, rows_shapes_of_rank[rank],
                                   axis == rank ? ROWS_FLATTENED : axis },
                     variant);
        }
    }
}

static void list_reduction(CaseList *list, Reduction reduction, unsigned kind)
{
    const Method *method = reduction.method;
    bool quick = list->depth == DEPTH_QUICK, by_subgroups = method->team != TEAM_GROUP;
    /* The dialect has no subgroup product. */
    if (by_subgroups && reduction.reducer->fold == FOLD_PRODUCT)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        const Scenario *s = &scenarios[i];
        /* The subgroup builtins have no common rule for NaN. */
        if ((s->kinds & kind) && dtype_in(reduction.element, quick ? s->quick_types : s->types) &&
            !(by_subgroups && has_nan(s->data)))
            add_case(list, (ReduceCase){ reduction, s->shapes, -1, s->data }, s->name);
    }
    if (!(kind & PLAIN))
        return;
    if (!quick || (reduction.element == DTYPE_F32 && !by_subgroups && !method->serial))
        list_axes(list, reduction);
    /* Subgroups would spend a group on each of these rows. */
    if (!by_subgroups && reduction.element == DTYPE_F32 &&
        (!quick || reduction.reducer->fold == FOLD_SUM))
        add_case(list, (ReduceCase){ reduction, "2x1280x1280", 0 }, "short_axis");
}

static void list_method(CaseList *list, const Method *method, unsigned types)
{
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        for (size_t i = 0; dtype_in(type, types & NUMBERS) && i < G_N_ELEMENTS(reducers); i++) {
            Reduction reduction = { &reducers[i], method, type, type, type };
            list_reduction(list, reduction,
                           reduction_compares(&reduction) ? COMPARISONS : ARITHMETIC);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(mixed_sums); i++) {
        Reduction reduction = { &reducers[0], method, mixed_sums[i].element,
                                mixed_sums[i].accumulator, mixed_sums[i].result };
        if (dtype_in(reduction.accumulator, types) &&
            (list->depth != DEPTH_QUICK || (mixed_sums[i].quick && method->team == TEAM_GROUP)))
            list_reduction(list, reduction, mixed_sums[i].kind);
    }
}

static void list_cases(CaseList *list)
{
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        list_method(list, &methods[i].method,
                    list->depth == DEPTH_QUICK ? methods[i].quick_types : methods[i].types);
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    levels_add_kernels(&((const ReduceCase *)spec)->reduction, device, kernels);
}

static void require_specials(CaseRun *run, const Reduction *reduction)
{
    Dtype type = reduction->accumulator;
    FloatTraits traits = run->device->info->traits[type];
    if (!traits.keeps_specials)
        run_lacks(run, dtypes[type].name, "the device does not promise to keep infinities and NaN");
    /* What an API promises for operators does not reach its functions, of which min is one. */
    AccuracyRule min = accuracy_rule(run->contract, operation_find("min"), type, traits);
    bool is_promised =
        !(min.relaxations & RELAX_FINITE_OPERANDS) ||
        (reduction_compares(reduction) && run->contract->subgroups_compare_infinities);
    if (reduction->method->team != TEAM_GROUP && !is_promised)
        run_lacks(run, "subgroups", "the %s contract promises nothing for infinite operands",
                  run->contract->name);
}

static void run_case(const void *spec, CaseRun *run)
{
    const ReduceCase *test = spec;
    if (run->only_operands) {
        reduction_check_only(run, &test->reduction);
        return;
    }
    if (has_specials(test->data))
        require_specials(run, &test->reduction);
    g_auto(GStrv) shapes = g_strsplit(test->shapes, " ", -1);
    for (char **listed = shapes; *listed && !run->result.error; listed++) {
        g_autofree char *shape = shape_narrow(run, *listed);
        Rows rows = rows_of(shape, test->axis);
        /* An empty row has no least or greatest element. */
        if (rows.extent || !reduction_compares(&test->reduction))
            reduction_check(run, &test->reduction, rows, test->data, shape);
    }
}

const Suite suite_reduce = { "reduce", list_cases, add_kernels, run_case };
