/* Reductions of every type, along every axis, on the sizes and values where they go wrong.
 *
 * Of equal elements the first wins, and zeros of either sign are equal. A NaN makes the result a
 * NaN of any sign and payload, and the index is that of the first NaN. An empty row sums to 0, and
 * its product is 1. Integers wrap, and a cast to an integer rounds toward zero. */
#include "suites/lib/single_value.h"
#include "suites/reduce/inputs.h"

enum {
    ALL = TYPES_ANY,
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
    ReduceMethod method;
    unsigned types, quick_types; /* of the accumulator */
} methods[] = {
    { { "serial", SCAN_BY_GROUP, true }, ALL, TYPES_F32 },
    { { "shared", SCAN_BY_GROUP }, ALL, SAMPLE },
    { { "subgroups", SCAN_BY_SUBGROUPS }, TYPES_SUBGROUP, COMMON },
    { { "partial_subgroups", SCAN_BY_PARTIAL_SUBGROUPS }, TYPES_SUBGROUP, COMMON },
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
    RowData data;
    unsigned kinds;
    unsigned types, quick_types; /* of the elements */
} ReduceScenario;

#define UNIFORM_SHAPES "2x10 2x19 2x531"
/* With 84 rows, the deciding element visits every boundary of a row of 531. */
#define PLANTED_SHAPES "10x10 19x19 84x531 3x4099"

static const ReduceScenario scenarios[] = {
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
    /* More ones than the elements' own type can count. */
    { "stall", "512 4096 32768", DATA_ONES, WIDENED | NARROWED, ALL, ALL },
    { "overflow", "2x3 2x531 2x4099", DATA_AT_LIMIT, WIDENED, ALL, ALL },
    /* Nothing in these rows beats a carelessly chosen identity. */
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
    RowReduction reduction;
    const char *shapes;
    int axis;
    RowData data;
} ReduceCase;

static bool has_nan(RowData data)
{
    return data == DATA_ALL_NAN || data == DATA_FIRST_NAN;
}

static bool has_specials(RowData data)
{
    return has_nan(data) || data == DATA_ALL_INFINITE || data == DATA_ONE_INFINITE;
}

static void add_case(CaseList *list, ReduceCase spec, const char *variant)
{
    const RowReduction *r = &spec.reduction;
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

static void list_axes(CaseList *list, RowReduction reduction)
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

static void list_reduction(CaseList *list, RowReduction reduction, unsigned kind)
{
    const ReduceMethod *method = reduction.method;
    bool quick = list->depth == DEPTH_QUICK, by_subgroups = method->threads != SCAN_BY_GROUP;
    /* The kernel language has no subgroup product. */
    if (by_subgroups && reduction.reducer->fold == FOLD_PRODUCT)
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
        const ReduceScenario *s = &scenarios[i];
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

static void list_method(CaseList *list, const ReduceMethod *method, unsigned types)
{
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        for (size_t i = 0; dtype_in(type, types & NUMBERS) && i < G_N_ELEMENTS(reducers); i++) {
            RowReduction reduction = { &reducers[i], method, type, type, type };
            list_reduction(list, reduction,
                           reduction_compares(&reduction) ? COMPARISONS : ARITHMETIC);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(mixed_sums); i++) {
        RowReduction reduction = { &reducers[0], method, mixed_sums[i].element,
                                   mixed_sums[i].accumulator, mixed_sums[i].result };
        if (dtype_in(reduction.accumulator, types) &&
            (list->depth != DEPTH_QUICK ||
             (mixed_sums[i].quick && method->threads == SCAN_BY_GROUP)))
            list_reduction(list, reduction, mixed_sums[i].kind);
    }
}

static void list_cases(CaseList *list)
{
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++)
        list_method(list, &methods[i].method,
                    list->depth == DEPTH_QUICK ? methods[i].quick_types : methods[i].types);
    case_list_vary(list, FEATURE_MEMORY_MODEL, "(sum|argmax)\\.f32\\.shared\\.group",
                   "\\w+\\.[if]32\\.(shared|subgroups)\\.group");
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    levels_add_kernels(&((const ReduceCase *)spec)->reduction, device, kernels);
}

static void require_specials(CaseRun *run, const RowReduction *reduction)
{
    Dtype type = reduction->accumulator;
    FloatTraits traits = run->device->info->traits[type];
    if (!traits.keeps_specials)
        run_lacks(run, SKIP_DEVICE, dtypes[type].name,
                  "the device does not promise to keep infinities and NaN");
    /* What an API promises for operators does not reach its functions, of which min is one. */
    AccuracyRule min = accuracy_rule(run->contract, operation_find("min"), type, traits);
    bool is_promised =
        !(min.relaxations & RELAX_FINITE_OPERANDS) ||
        (reduction_compares(reduction) && run->contract->subgroups_compare_infinities);
    if (reduction->method->threads != SCAN_BY_GROUP && !is_promised)
        run_lacks(run, SKIP_API, "subgroups",
                  "the %s contract promises nothing for infinite operands", run->contract->name);
}

static void check(CaseRun *run, const RowReduction *reduction, Rows rows, const Array *values)
{
    const Reducer *reducer = reduction->reducer;
    Array *expected = run_array(run, reduction->result, shape_flat(rows.rows));
    Array *winners = run_array(run, DTYPE_U32, shape_flat(reducer->indexed ? rows.rows : 0));
    for (size_t i = 0; i < rows.rows; i++) {
        ReducedRow row = { values->type, values->data, rows_place(rows, i, 0), rows.stride,
                           rows.extent };
        uint32_t winner = 0;
        array_set(expected, i, reducer_apply(reducer, &row, reduction->result, &winner));
        if (reducer->indexed)
            array_set(winners, i, winner);
    }

    Buffer *elements = run_input(run, "elements", values);
    Buffer *results = run_output_unlike(run, "results", expected);
    Buffer *indices = run_output_unlike(run, "indices", winners);
    levels_run(run, reduction, rows, elements, results, indices);

    g_autofree char *shape = shape_name(&values->shape);
    Oracle *oracle =
        oracle_exact(run, expected, run_text(run, "the results for shape [%s]", shape));
    oracle->any_nan = true;
    run_check(run, results, oracle);
    run_check(run, indices,
              oracle_exact(run, winners, run_text(run, "the indices for shape [%s]", shape)));

    const Array *got =
        run->only_operands ? buffer_fetch(reducer->indexed ? indices : results) : NULL;
    if (got)
        single_value_show(run, explain_reduction(reducer, reduction->result, run->only_operands,
                                                 rows.extent, array_get(got, 0)));
}

/* Reduces the one row that `eval` gives. */
static void check_only_operands(CaseRun *run, const RowReduction *reduction)
{
    Array *values = run_array(run, reduction->element, shape_flat(run->only_count));
    for (size_t i = 0; i < values->count; i++)
        array_set(values, i, run->only_operands[i]);
    check(run, reduction, rows_of(&values->shape, 0), values);
}

static void run_case(const void *spec, CaseRun *run)
{
    const ReduceCase *test = spec;
    const RowReduction *reduction = &test->reduction;
    if (run->only_operands) {
        check_only_operands(run, reduction);
        return;
    }
    if (has_specials(test->data))
        require_specials(run, reduction);
    Shape shape;
    for (const char *list = test->shapes; run_next_shape(run, &list, &shape);) {
        Rows rows = rows_of(&shape, test->axis);
        /* An empty row has no least or greatest element. */
        if (!rows.extent && reduction_compares(reduction))
            continue;
        Array *values = run_array(run, reduction->element, shape);
        draw_rows(&run->random, reduction, rows, test->data, values);
        check(run, reduction, rows, values);
    }
}

const Suite suite_reduce = { "reduce", list_cases, add_kernels, run_case };
