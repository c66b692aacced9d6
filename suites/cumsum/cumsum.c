/* Prefix sums of every type, along every axis, at the lengths where parallel scans go wrong. */
#include "suites/cumsum/exact.h"
#include "suites/cumsum/rounded.h"

/* A scenario takes a scan whose element and sum types are both in its set. */
enum {
    ALL = DTYPE_BIT(DTYPE_COUNT) - 1,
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
    Fill fill;
    bool rounded;
    bool needs_shared_groups; /* too many short rows to give each a group */
    bool full_for_subgroups;
} Scenario;

static const Scenario scenarios[] = {
    { "eight_ones", "8", ALL, ALL, .fill = FILL_ONES },
    /* A race shows on some runs only. */
    { "many_ones", "524288 524288 524288", COUNT_FAR, COMMON, .fill = FILL_ONES },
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
    { "wrap", "2 33 257 4099", TYPES_UNSIGNED, TYPES_UNSIGNED, .fill = FILL_NEAR_MAX },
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
    Fill fill;
    bool rounded;
} CumsumCase;

static void add_case(CaseList *list, CumsumCase spec, const char *variant)
{
    const Scan *scan = &spec.scan;
    static const char *const teams[] = { "", "by_subgroups.", "by_partial_subgroups." };
    bool widens = scan->element != scan->sum;
    const char *kind = dtype_is_float(scan->sum) ? "float" : "integer";
    case_list_add(list, &spec, sizeof spec, scan->team == TEAM_GROUP ? kind : "subgroups",
                  "%s.%s%s%s.%s%s", scan->exclusive ? "exclusive" : "inclusive",
                  dtypes[scan->element].name, widens ? ".to" : "",
                  widens ? dtypes[scan->sum].name : "", teams[scan->team], variant);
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

static void list_types(CaseList *list, Dtype element, Dtype sum, Team team)
{
    for (int exclusive = 0; exclusive < 2; exclusive++) {
        Scan scan = { element, sum, exclusive, team };
        for (size_t i = 0; i < G_N_ELEMENTS(scenarios); i++) {
            const Scenario *s = &scenarios[i];
            unsigned types = list->depth == DEPTH_QUICK ? s->quick_types : s->types;
            /* Subgroups change only how a tile is scanned, so quick depth spares them the bulk. */
            if (team != TEAM_GROUP &&
                (s->needs_shared_groups || (list->depth == DEPTH_QUICK && s->full_for_subgroups)))
                continue;
            if (dtype_in(element, types) && dtype_in(sum, types))
                add_case(list, (CumsumCase){ scan, s->shapes, s->axis, s->fill, s->rounded },
                         s->name);
        }
        if (team != TEAM_GROUP && list->depth == DEPTH_QUICK)
            continue;
        for (int rank = 1; rank <= ROWS_MAX_RANK; rank++)
            list_axes(list, scan, rank);
    }
}

static void list_cases(CaseList *list)
{
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        if (dtype_in(type, TYPES_INTEGER | TYPES_ARITHMETIC_FLOAT))
            list_types(list, type, type, TEAM_GROUP);
        if (dtype_in(type, TYPES_SUBGROUP))
            list_types(list, type, type, TEAM_SUBGROUPS);
        if (dtype_in(type, list->depth == DEPTH_QUICK ? COMMON : TYPES_SUBGROUP))
            list_types(list, type, type, TEAM_PARTIAL_SUBGROUPS);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(widenings); i++)
        list_types(list, widenings[i].element, widenings[i].sum, TEAM_GROUP);
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    scan_add_kernels(&((const CumsumCase *)spec)->scan, device, kernels);
}

static void run_case(const void *spec, CaseRun *run)
{
    const CumsumCase *test = spec;
    g_auto(GStrv) shapes = g_strsplit(test->shapes, " ", -1);
    for (char **listed = shapes; *listed && !run->result.error; listed++) {
        g_autofree char *shape = shape_narrow(run, *listed);
        Rows rows = rows_of(shape, test->axis);
        g_autofree char *where = g_strdup_printf("shape [%s]", shape);
        if (!test->rounded)
            exact_check(run, &test->scan, rows, test->fill, where);
        else if (rounded_is_decisive(test->scan.sum, rows.extent))
            rounded_check(run, &test->scan, rows, where);
    }
}

const Suite suite_cumsum = { "cumsum", list_cases, add_kernels, run_case };
