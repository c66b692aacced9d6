/* Prefix sums of every type, along every axis, at the lengths where parallel scans go wrong. */
#include "suites/lib/lib.h"

/* A scenario takes a scan whose element and sum types are both in its set. */
enum {
    ALL = TYPES_ANY,
    COMMON = DTYPE_BIT(DTYPE_I32) | TYPES_F32,
    COUNT_FAR = ALL & ~(TYPES_F16 | TYPES_BF16),
    UP_TO_16_BITS = DTYPE_BIT(DTYPE_I8) | DTYPE_BIT(DTYPE_U8) | DTYPE_BIT(DTYPE_I16) |
                    DTYPE_BIT(DTYPE_U16) | TYPES_F16 | TYPES_BF16,
    UP_TO_32_BITS = UP_TO_16_BITS | COMMON | DTYPE_BIT(DTYPE_U32),
};

typedef struct {
    const char *name;
    const char *shapes; /* separated by spaces */
    unsigned types;
    unsigned quick_types;
    int axis;
    TermKind terms;
    bool rounded;             /* its sums round, and are held to a bound */
    bool needs_shared_groups; /* too many short rows to give each a group */
    bool full_for_subgroups;  /* subgroups run it at full depth only */
} CumsumScenario;

static const CumsumScenario scenarios[] = {
    { "eight_ones", "8", ALL, ALL, .terms = TERMS_ONES },
    /* A race shows on some runs only. */
    { "many_ones", "524288 524288 524288", COUNT_FAR, COMMON, .terms = TERMS_ONES },
    { "tiny", "0 1 2", ALL, ALL },
    { "primes", "3 5 7 13 37 61 97 251 509 1021 4099 10007", ALL, ALL },
    { "subgroup", "3 4 5 7 8 9 15 16 17 31 32 33 63 64 65 127 128 129", ALL, ALL },
    { "group", "255 256 257 511 512 513 1023 1024 1025", ALL, ALL },
    /* Devices with small groups meet their square earlier. */
    { "group_squared", "4095 4096 4097 16383 16384 16385 65535 65536 65537", ALL, ALL,
      .full_for_subgroups = true },
    { "group_cubed", "16777216 16777217", UP_TO_16_BITS },
    { "millions", "2097169", ALL, COMMON, .full_for_subgroups = true },
    { "short_axis", "2x1280x1280", ALL, TYPES_F32, .needs_shared_groups = true },
    /* A row of 129 takes a whole group, which halves the memory that this needs. */
    { "many_groups", "65535x129 65536x129 65537x129", UP_TO_32_BITS, .axis = 1 },
    { "wrap", "2 33 257 4099", TYPES_UNSIGNED, TYPES_UNSIGNED, .terms = TERMS_NEAR_MAX },
    { "random", "64x2 64x3 64x6 64x11 64x16 16x33 16x129 8x257 8x1021", TYPES_ARITHMETIC_FLOAT,
      TYPES_ARITHMETIC_FLOAT, .axis = 1, .rounded = true },
};

static const struct {
    Dtype element, sum;
} widenings[] = {
    { DTYPE_BOOL, DTYPE_I32 },   { DTYPE_I32, DTYPE_I64 },        { DTYPE_F8E4M3FN, DTYPE_F32 },
    { DTYPE_F8E5M2, DTYPE_F32 }, { DTYPE_F8E4M3FNUZ, DTYPE_F32 }, { DTYPE_F8E5M2FNUZ, DTYPE_F32 },
};

typedef struct {
    Scan scan;
    const char *shapes;
    int axis;
    TermKind terms;
    bool rounded;
} CumsumCase;

static void add_case(CaseList *list, CumsumCase spec, const char *variant)
{
    const Scan *scan = &spec.scan;
    static const char *const methods[] = { "", "by_subgroups.", "by_partial_subgroups." };
    const char *kind = dtype_is_float(scan->sum) ? "float" : "integer";
    case_list_add(list, &spec, sizeof spec, scan->method == SCAN_BY_GROUP ? kind : "subgroups",
                  "%s.%s.%s%s", scan->exclusive ? "exclusive" : "inclusive",
                  case_types(scan->element, scan->sum), methods[scan->method], variant);
}

static void list_axes(CaseList *list, Scan scan, int rank)
{
    for (int axis = -rank; axis <= rank; axis++) {
        g_autofree char *variant =
            axis == rank
                ? g_strdup_printf("rank%d.flat", rank)
                : g_strdup_printf("rank%d.axis%s%d", rank, axis < 0 ? "_neg" : "", abs(axis));
        add_case(
            list,
            (CumsumCase){ scan, rows_shapes_of_rank[rank], axis == rank ? ROWS_FLATTENED : axis },
            variant);
    }
}

static void list_types(CaseList *list, Dtype element, Dtype sum, ScanMethod method)
{
    for (int exclusive = 0; exclusive < 2; exclusive++) {
        Scan scan = { element, sum, exclusive, method };
        for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
            const CumsumScenario *s = &scenarios[i];
            unsigned types = list->depth == DEPTH_QUICK ? s->quick_types : s->types;
            /* Subgroups change only how a tile is scanned, so quick depth spares them the bulk. */
            if (method != SCAN_BY_GROUP &&
                (s->needs_shared_groups || (list->depth == DEPTH_QUICK && s->full_for_subgroups)))
                continue;
            if (dtype_in(element, types) && dtype_in(sum, types))
                add_case(list, (CumsumCase){ scan, s->shapes, s->axis, s->terms, s->rounded },
                         s->name);
        }
        if (method != SCAN_BY_GROUP && list->depth == DEPTH_QUICK)
            continue;
        for (int rank = 1; rank <= ROWS_MAX_RANK; rank++)
            list_axes(list, scan, rank);
    }
}

static void list_cases(CaseList *list)
{
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        if (dtype_in(type, TYPES_INTEGER | TYPES_ARITHMETIC_FLOAT))
            list_types(list, type, type, SCAN_BY_GROUP);
        if (dtype_in(type, TYPES_SUBGROUP))
            list_types(list, type, type, SCAN_BY_SUBGROUPS);
        if (dtype_in(type, list->depth == DEPTH_QUICK ? COMMON : TYPES_SUBGROUP))
            list_types(list, type, type, SCAN_BY_PARTIAL_SUBGROUPS);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(widenings); i++)
        list_types(list, widenings[i].element, widenings[i].sum, SCAN_BY_GROUP);
    case_list_vary(list, FEATURE_MEMORY_MODEL, "inclusive\\.i32\\.(by_subgroups\\.)?group",
                   "\\w+\\.\\w+\\.(by_subgroups\\.)?group");
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    scan_add_kernels(&((const CumsumCase *)spec)->scan, device, kernels);
}

static void check_scan(CaseRun *run, const Scan *scan, Rows rows, const Array *values,
                       const Oracle *oracle)
{
    Buffer *elements = run_input(run, "elements", values);
    Buffer *sums = run_output_unlike(run, "sums", oracle->expected);
    scan_run(run, scan, rows, elements, sums);
    run_check(run, sums, oracle);
}

/* Returns the prefix sums. Every other row cancels. The rest grow, and so round more. */
static const ExactSum *draw_rounding_rows(CaseRun *run, const Scan *scan, Rows rows, Array *values)
{
    ExactSum *prefixes = run_own(run, g_new(ExactSum, values->count), g_free);
    for (size_t row = 0; row < rows.rows; row++) {
        ExactSum sum = { 0 };
        for (size_t i = 0; i < rows.extent; i++) {
            double term = draw_rounding_term(&run->random, scan->sum);
            if (row % 2 && random_below(&run->random, 2))
                term = -term;
            ExactSum before = sum;
            exact_sum_add(&sum, scan->sum, term);
            size_t place = rows_place(rows, row, i);
            prefixes[place] = scan->exclusive ? before : sum;
            array_set_number(values, place, term);
        }
    }
    return prefixes;
}

static void run_case(const void *spec, CaseRun *run)
{
    const CumsumCase *test = spec;
    const Scan *scan = &test->scan;
    Shape shape;
    for (const char *list = test->shapes; run_next_shape(run, &list, &shape);) {
        Rows rows = rows_of(&shape, test->axis);
        g_autofree char *name = shape_name(&shape);
        const char *where = run_text(run, "shape [%s]", name);
        Array *values = run_array(run, scan->element, shape);
        if (!test->rounded) {
            Array *sums = run_array(run, scan->sum, shape);
            draw_exact_rows(&run->random, scan, rows, test->terms, values, sums);
            check_scan(run, scan, rows, values, oracle_exact(run, sums, where));
        } else if (sum_is_decisive(scan->sum, rows.extent)) {
            const ExactSum *sums = draw_rounding_rows(run, scan, rows, values);
            check_scan(run, scan, rows, values,
                       oracle_sum(run, scan->sum, sums, values->count, where));
        }
    }
}

const Suite suite_cumsum = { "cumsum", list_cases, add_kernels, run_case };
