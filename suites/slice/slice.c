/* Operators that move elements, on the shapes where index arithmetic and launches go wrong. */
#include "suites/slice/check.h"
#include "suites/slice/huge.h"

enum {
    ALL = TYPES_ANY,
    NUMBERS = TYPES_INTEGER | TYPES_ARITHMETIC_FLOAT,
    BYTES = DTYPE_BIT(DTYPE_U8),
    /* At quick depth, each width and each kind of number. */
    SAMPLE = BYTES | DTYPE_BIT(DTYPE_I16) | DTYPE_BIT(DTYPE_I64) | TYPES_F16 | TYPES_F32,
};

enum { SEEDED_PROBLEMS = 96 };

static const SliceOperator operators[] = {
    { "strided", MOVE_STRIDED },
    { "concat", MOVE_CONCAT },
    { "pad", MOVE_PAD },
    { "transpose", MOVE_TRANSPOSE },
    { "add", MOVE_BROADCAST, OP_ADD },
    { "sub", MOVE_BROADCAST, OP_SUB },
    { "mul", MOVE_BROADCAST, OP_MUL },
    { "max", MOVE_BROADCAST, OP_MAX },
};

typedef enum { SIZE_SMALL, SIZE_LARGE, SIZE_HUGE } SliceSize;

typedef struct {
    MoveKind move;
    const char *name;
    const char *problems; /* separated by spaces; layout.h has their form. NULL for seeded ones. */
    SliceSize size;
    bool quick; /* it runs at quick depth although it is large */
    bool subscripts_arguments;
} SliceScenario;

/* A case must judge something, so each list of empty results ends with one that is not. */
static const SliceScenario scenarios[] = {
    { MOVE_STRIDED, "rank0", "/" },
    { MOVE_STRIDED, "forward",
      "10/0/10/1 10/2/9/3 1021/5/1000/7 5,67/1,2/4,66/2,1 3,4,3/1,1,0/4,4,3/2,1,1 "
      "3,5,7,11/0,1,2,3/3,5,7,11/1,2,3,4" },
    { MOVE_STRIDED, "negative",
      "10/-3/-1/1 10/9/0/-1 10/-1/-11/-1 1021/-2/3/-7 5,67/-1,-60/0,-1/-2,3 "
      "3,4,3/1,-1,0/2,-5,3/1,-1,1 3,5,7,11/2,-1,6,-2/-4,0,1,0/-1,-2,-3,-4" },
    /* Some of these are other slices if 64-bit indices are cut to 32 bits. */
    { MOVE_STRIDED, "out_of_range",
      "10/-100/100/1 10/100/-100/-3 10/min/max/1 10/max/min/-1 10/3/max/max 10/7/min/min "
      "10/0/4294967298/1 10/-4294967294/9/2 10/1/9/4294967297 10/8/0/-4294967297 10/0/2147483648/1 "
      "3,4,3/0,0,0/1000,1000,1000/1,1,1" },
    { MOVE_STRIDED, "empty",
      "10/3/3/1 10/7/2/1 10/2/7/-1 10/10/max/1 10/-11/min/-1 10/4294967297/9/1 0/0/1/1 "
      "0/max/min/-1 "
      "0,3/0,0/5,3/1,1 3,0/0,0/3,5/1,1 3,4,5/0,2,0/3,2,5/1,1,1 10/3/4/1" },
    { MOVE_STRIDED, "seeded" },
    { MOVE_STRIDED, "many_groups",
      "65535,64/0,max/max,min/1,-1 65536,64/max,0/min,max/-1,1 65538,64/1,0/max,max/1,1",
      SIZE_LARGE },
    { MOVE_STRIDED, "past_2_31", "32771,65539/max,1/min,max/-1,1", SIZE_HUGE },
    { MOVE_STRIDED, "past_2_32", "65539,65539/max,1/min,max/-1,1", SIZE_HUGE },

    { MOVE_CONCAT, "axes",
      "1/1/0 63/66/0 3,67/2,67/0 5,3/5,64/1 2,3,5/1,3,5/0 2,3,5/2,17,5/1 2,3,5/2,3,1/2 "
      "1,3,5,7/2,3,5,7/0 2,3,5,7/2,1,5,7/1 2,3,5,7/2,3,5,7/2 2,3,5,7/2,3,5,2/3" },
    { MOVE_CONCAT, "empty",
      "0/0/0 0,3/0,2/1 3,0/2,0/0 2,0,3/2,0,3/1 0/5/0 5/0/0 3,0/3,2/1 2,3,2/2,0,2/1" },
    { MOVE_CONCAT, "many_groups", "65535,31/65535,33/1 1,64/65535,64/0 65537,63/65537,1/1",
      SIZE_LARGE },
    { MOVE_CONCAT, "past_2_31", "32771,65537/32771,2/1", SIZE_HUGE },
    { MOVE_CONCAT, "past_2_32", "2,65539/65537,65539/0", SIZE_HUGE },

    { MOVE_PAD, "rank0", "/" },
    { MOVE_PAD, "axes",
      "5/0/0 1/1/1 61/3/0 61/0/70 5,7/1,0/0,2 3,5,7/0,2,1/1,0,3 1,3,9,9/0,0,1,1/0,0,1,1 "
      "2,3,5,7/1,2,3,4/4,3,2,1" },
    { MOVE_PAD, "negative", "10/-2/-3 10/-4/5 5,7/2,-3/-1,0 3,5,7/-1,1,-2/1,-4,2" },
    { MOVE_PAD, "empty",
      "0/0/0 0,3/0,1/0,1 3,0/1,0/1,0 4/-2/-2 0/2/3 0,3/1,0/1,2 2,0,2/0,1,0/0,0,1" },
    { MOVE_PAD, "many_groups", "65533,61/1,1/1,2 65536,63/0,1/0,0 65535,64/0,0/2,0", SIZE_LARGE },
    { MOVE_PAD, "past_2_31", "32769,65537/1,1/1,1", SIZE_HUGE },
    { MOVE_PAD, "past_2_32", "65537,65537/1,1/1,1", SIZE_HUGE },

    { MOVE_TRANSPOSE, "rank0", "/" },
    { MOVE_TRANSPOSE, "axes",
      "67/0 1,67/1,0 31,33/1,0 64,64/1,0 3,5,7/0,1,2 3,5,7/0,2,1 3,5,7/1,0,2 3,5,7/1,2,0 "
      "3,5,7/2,0,1 3,5,7/2,1,0 "
      "2,3,5,7/0,2,3,1 2,3,5,7/0,3,1,2 2,3,5,7/3,2,1,0 2,1,5,1/1,3,0,2" },
    { MOVE_TRANSPOSE, "subscripted_arguments", "31,33/1,0 2,3,5,7/0,2,3,1",
      .subscripts_arguments = true },
    { MOVE_TRANSPOSE, "empty", "0/0 0,3/1,0 3,0/1,0 2,0,3/2,0,1 2,3,4,0/3,2,1,0 1,1/1,0" },
    { MOVE_TRANSPOSE, "many_groups", "65535,64/1,0 64,65536/1,0 65537,64/1,0", SIZE_LARGE, true },
    { MOVE_TRANSPOSE, "short_axis", "2,1280,1280/1,2,0", SIZE_LARGE },
    { MOVE_TRANSPOSE, "past_2_31", "1021,2053,1031/1,0,2", SIZE_HUGE },
    { MOVE_TRANSPOSE, "past_2_32", "2053,2039,1031/1,0,2", SIZE_HUGE },

    { MOVE_BROADCAST, "rank0", "/ /67 3,5/" },
    { MOVE_BROADCAST, "axes",
      "67/67 1/67 5,1/1,67 5,7/7 5,7/5,1 3,1,7/5,1 1,5,1/3,1,7 2,3,5,7/3,1,1 2,1,5,1/1,3,1,7 "
      "1,1,1,1/2,3,5,7" },
    { MOVE_BROADCAST, "empty", "0/0 0/1 /0 0,3/3 3,1/1,0 2,0,3/1,1 2,3,4,0/4,1 1/1" },
    { MOVE_BROADCAST, "many_groups", "65535,1/64 65536,64/64 64/65537,1", SIZE_LARGE },
    { MOVE_BROADCAST, "short_axis", "2,1280,1280/2,1,1", SIZE_LARGE },
    { MOVE_BROADCAST, "past_2_31", "32771,1/65539", SIZE_HUGE },
    { MOVE_BROADCAST, "past_2_32", "65539,1/65539", SIZE_HUGE },
};

typedef struct {
    Movement movement;
    const char *problems;
} SliceCase;

static unsigned types_of(const SliceScenario *scenario, const SliceOperator *op, Depth depth)
{
    if (scenario->subscripts_arguments)
        return TYPES_F32;
    if (scenario->size == SIZE_SMALL)
        return (depth == DEPTH_QUICK ? SAMPLE : ALL) & (op->move == MOVE_BROADCAST ? NUMBERS : ALL);
    /* The element-wise operators share their indexing, so one stands for all. */
    if (op->move == MOVE_BROADCAST && op->combine != OP_ADD)
        return 0;
    if (scenario->size == SIZE_HUGE)
        return depth == DEPTH_EXHAUSTIVE ? BYTES : 0;
    if (depth == DEPTH_QUICK)
        return scenario->quick ? BYTES : 0;
    return BYTES | TYPES_F32;
}

static void list_scenario(CaseList *list, const SliceScenario *scenario, const SliceOperator *op)
{
    bool huge = scenario->size == SIZE_HUGE;
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        SliceCase spec = { { op, type, huge, scenario->subscripts_arguments }, scenario->problems };
        const char *kind = dtype_is_float(type) ? "float" : "integer";
        if (scenario->subscripts_arguments)
            kind = "arguments";
        if (dtype_in(type, types_of(scenario, op, list->depth)))
            case_list_add(list, &spec, sizeof spec, huge ? "huge" : kind, "%s.%s.%s", op->name,
                          dtypes[type].name, scenario->name);
    }
}

static void list_cases(CaseList *list)
{
    for (size_t m = 0; m < G_N_ELEMENTS(operators); m++) {
        for (size_t s = 0; s < G_N_ELEMENTS(scenarios); s++) {
            if (scenarios[s].move == operators[m].move)
                list_scenario(list, &scenarios[s], &operators[m]);
        }
    }
    case_list_vary(list, FEATURE_BUFFER_ADDRESSES, "concat\\.(u8|i64|f32)\\.axes",
                   "(concat|transpose|strided)\\.\\w+\\.(axes|negative|empty)");
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    move_add_kernels(&((const SliceCase *)spec)->movement, device, kernels);
}

/* Sizes, begins and ends on both sides of every edge, and strides of both signs. */
static void append_seeded_slice(GString *text, Random *random)
{
    static const int ranges[PROBLEM_LISTS][2] = { { 1, 9 }, { -11, 11 }, { -11, 11 }, { -4, 4 } };
    unsigned rank = 1 + random_below(random, 2);
    for (unsigned list = 0; list < PROBLEM_LISTS; list++) {
        for (unsigned axis = 0; axis < rank; axis++) {
            int number =
                ranges[list][0] + (int)random_below(random, ranges[list][1] - ranges[list][0] + 1);
            bool is_stride = list == PROBLEM_LISTS - 1;
            g_string_append_printf(text, "%d%s", is_stride && !number ? -1 : number,
                                   axis + 1 < rank ? ","
                                   : is_stride     ? ""
                                                   : "/");
        }
    }
}

static void run_case(const void *spec, CaseRun *run)
{
    const SliceCase *test = spec;
    const Movement *movement = &test->movement;
    g_autoptr(GString) text = g_string_new(test->problems);
    for (unsigned i = 0; !test->problems && i < SEEDED_PROBLEMS; i++)
        append_seeded_slice(g_string_append(text, i ? " " : ""), &run->random);
    g_auto(GStrv) problems = g_strsplit(text->str, " ", -1);
    for (char **listed = problems; *listed && !run->result.error; listed++) {
        g_autofree char *problem = problem_narrow(run, movement->op->move, *listed);
        g_autoptr(SliceLayout) layout = layout_new(movement->op->move, problem_parse(problem));
        const char *where = run_text(run, "%s [%s]", movement->op->name, problem);
        (movement->is_huge ? huge_check : slice_check)(run, movement, layout, where);
    }
}

const Suite suite_slice = { "slice", list_cases, add_kernels, run_case };
