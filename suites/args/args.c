/* Passes values to a kernel in every type, order and layout, up to the device's limit. */
#include "suites/args/echo.h"

typedef enum {
    LAYOUT_NATURAL,
    LAYOUT_PACKED,
    LAYOUT_SLOTS,
    LAYOUT_UNIFORM,
    LAYOUT_UNIFORM_SLOTS,
    LAYOUT_COUNT
} ArgsLayoutId;

static const struct {
    const char *name;
    ArgLayout arg_layout;
} layouts[LAYOUT_COUNT] = {
    { "natural", { 0 } },
    { "packed", { .packed = true } },
    { "slots", { .slots = true, .packed = true } },
    { "uniform", { .uniform = true } },
    { "uniform_slots", { .slots = true, .uniform = true } },
};

/* Sets of layouts. */
enum {
    NATURAL = 1 << LAYOUT_NATURAL,
    SLOTS = 1 << LAYOUT_SLOTS,
    UNIFORM = 1 << LAYOUT_UNIFORM,
    USUAL = NATURAL | UNIFORM,
    UNSLOTTED = USUAL | 1 << LAYOUT_PACKED,
    EVERY = (1 << LAYOUT_COUNT) - 1,
};

typedef enum {
    FORM_SCALAR, /* one of each type, in a case of its own */
    FORM_ORDER,  /* the types as scalars, in a case for each order */
    FORM_STRUCT, /* a struct of the types, between two scalars of the narrowest */
    FORM_TOTAL,  /* as many scalars of the type as make up the size */
    FORM_BLOCK,  /* an array of words of the size */
    FORM_COUNT
} ArgsForm;

static const struct {
    const char *name;
    unsigned layouts; /* slots apply only to scalars, and would not change those of 8 bytes */
} forms[FORM_COUNT] = {
    { "scalar", EVERY },    { "order", EVERY },     { "struct", UNSLOTTED },
    { "total", UNSLOTTED }, { "block", UNSLOTTED },
};

/* The caps keep compile times short where a device's limit is huge. */
enum { AT_LIMIT = 1, MAX_SCALARS = 512, MAX_BLOCK_BYTES = 64 * 1024 };

static const struct {
    ArgsForm form;
    unsigned quick_layouts;
    const char *types;
    unsigned sizes[12]; /* the bytes of the values alone, or AT_LIMIT; ends with 0 */
} rows[] = {
    { FORM_SCALAR, EVERY, "i64 u64 f64" },
    { FORM_SCALAR, USUAL, "i8 u8 i16 u16 i32 u32 f16 f32" },

    { FORM_ORDER, USUAL | SLOTS, "i8 i16 i32 i64" },
    { FORM_ORDER, 0, "u8 u16 u32 u64" },
    { FORM_ORDER, 0, "i8 f16 f32 f64" },
    /* These run on devices that have no narrow arguments. */
    { FORM_ORDER, EVERY, "i32 u32 i64" },
    { FORM_ORDER, USUAL, "i32 f32 f64" },
    { FORM_ORDER, 0, "i32 f32 u64 f64" },

    { FORM_STRUCT, UNSLOTTED, "i8 i64" },
    { FORM_STRUCT, UNSLOTTED, "i64 i8" },
    { FORM_STRUCT, USUAL, "u8 i8 u8" },
    { FORM_STRUCT, USUAL, "i16 u8" },
    { FORM_STRUCT, USUAL, "i8 i16 u8 i32 u16 u64" },
    { FORM_STRUCT, USUAL, "i32 i64 u32" },
    { FORM_STRUCT, USUAL, "f32 f32 f32" },
    { FORM_STRUCT, USUAL, "f32 f64" },
    { FORM_STRUCT, 0, "i32 f32" },
    { FORM_STRUCT, 0, "f64 i32" },
    { FORM_STRUCT, 0, "u8 f16 f32 f16" },

    { FORM_TOTAL, USUAL, "u64", { 120, 128, 136, 248, 256, 264, 1016, 1024, 1032, 4096 } },
    { FORM_TOTAL, 0, "u64", { 4088 } },
    { FORM_TOTAL, UNSLOTTED, "u64", { AT_LIMIT } },
    { FORM_BLOCK, USUAL, "u32", { 112, 128, 144 } },
    { FORM_BLOCK, 0, "u32", { 240, 256, 272, 1008, 1024, 1040, 4080, 4096, 4112 } },
    { FORM_BLOCK, UNSLOTTED, "u32", { AT_LIMIT } },
};

typedef struct {
    ArgsForm form;
    ArgsLayoutId layout;
    unsigned size;
    unsigned count;
    Dtype types[PARAM_MAX_MEMBERS];
} ArgsCase;

static char *name_of(const ArgsCase *test)
{
    GString *name = g_string_new(forms[test->form].name);
    for (unsigned i = 0; i < test->count; i++)
        g_string_append_printf(name, ".%s", dtypes[test->types[i]].name);
    if (test->size == AT_LIMIT)
        g_string_append(name, ".limit");
    else if (test->size)
        g_string_append_printf(name, ".bytes%u", test->size);
    g_string_append_printf(name, ".%s", layouts[test->layout].name);
    return g_string_free(name, false);
}

static void add_layouts(CaseList *list, ArgsCase spec, unsigned wanted)
{
    for (spec.layout = 0; spec.layout < LAYOUT_COUNT; spec.layout++) {
        g_autofree char *name = name_of(&spec);
        if (wanted & 1U << spec.layout)
            case_list_add(list, &spec, sizeof spec, layouts[spec.layout].name, "%s", name);
    }
}

/* Every order of the types from `fixed` on. */
static void add_orders(CaseList *list, ArgsCase spec, unsigned fixed, unsigned wanted)
{
    if (fixed == spec.count)
        add_layouts(list, spec, wanted);
    for (unsigned i = fixed; i < spec.count; i++) {
        Dtype next = spec.types[i];
        spec.types[i] = spec.types[fixed];
        spec.types[fixed] = next;
        add_orders(list, spec, fixed + 1, wanted);
    }
}

static void list_cases(CaseList *list)
{
    for (size_t r = 0; r < G_N_ELEMENTS(rows); r++) {
        ArgsCase spec = { rows[r].form };
        g_auto(GStrv) names = g_strsplit(rows[r].types, " ", PARAM_MAX_MEMBERS);
        while (names[spec.count] && dtype_from_name(names[spec.count], &spec.types[spec.count]))
            spec.count++;
        g_assert(!names[spec.count]);

        unsigned wanted =
            list->depth == DEPTH_QUICK ? rows[r].quick_layouts : forms[spec.form].layouts;
        if (spec.form == FORM_SCALAR) {
            for (unsigned i = 0; i < spec.count; i++)
                add_layouts(list, (ArgsCase){ FORM_SCALAR, .count = 1, { spec.types[i] } }, wanted);
        } else if (spec.form == FORM_ORDER) {
            add_orders(list, spec, 0, wanted);
        } else if (spec.form == FORM_STRUCT) {
            add_layouts(list, spec, wanted);
        }
        for (const unsigned *size = rows[r].sizes; *size; size++) {
            spec.size = *size;
            add_layouts(list, spec, wanted);
        }
    }
    case_list_vary(list, FEATURE_BUFFER_ADDRESSES,
                   "(scalar\\.u32|struct\\.i32\\.i64\\.u32)\\.(natural|uniform)",
                   "(scalar|struct)\\..*\\.(natural|uniform)");
}

static void add_scalars(GArray *values, Dtype type, size_t count)
{
    for (size_t i = 0; i < count; i++)
        g_array_append_vals(values, &(Param){ PARAM_SCALAR, .type = type }, 1);
}

static void add_struct(GArray *values, const ArgsCase *test)
{
    Param param = { PARAM_STRUCT, .count = test->count };
    Dtype narrowest = test->types[0];
    for (unsigned i = 0; i < test->count; i++) {
        param.members[i] = test->types[i];
        if (dtype_bytes(test->types[i]) < dtype_bytes(narrowest))
            narrowest = test->types[i];
    }
    /* These two would fit in the padding, if the struct's alignment or size were too small. */
    add_scalars(values, narrowest, 1);
    g_array_append_val(values, param);
    add_scalars(values, narrowest, 1);
}

/* A block consists of whole 16-byte rows, as a uniform buffer needs. Scalars make up the rest. */
static void add_block(GArray *values, size_t bytes)
{
    Param block = { PARAM_WORDS, .type = DTYPE_U32, .count = (unsigned)(bytes / 16 * 4) };
    g_array_append_val(values, block);
    add_scalars(values, DTYPE_U32, bytes % 16 / 4);
}

static size_t bytes_of(const ArgsCase *test, const DeviceInfo *device)
{
    if (test->size != AT_LIMIT)
        return test->size;
    size_t limit = layouts[test->layout].arg_layout.uniform ? device->max_uniform_bytes
                                                            : device->max_argument_bytes;
    /* The output's pointer may take room too. A device with no room gets a kernel that it skips. */
    return MAX(limit, device->pointer_bytes + 16) - device->pointer_bytes;
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    const ArgsCase *test = spec;
    size_t bytes = bytes_of(test, device);
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(Param));
    if (test->form == FORM_STRUCT) {
        add_struct(values, test);
    } else if (test->form == FORM_BLOCK) {
        add_block(values, MIN(bytes, MAX_BLOCK_BYTES));
    } else if (test->form == FORM_TOTAL) {
        add_scalars(values, test->types[0], MIN(bytes / dtype_bytes(test->types[0]), MAX_SCALARS));
    } else {
        for (unsigned i = 0; i < test->count; i++)
            add_scalars(values, test->types[i], 1);
    }
    g_autofree char *name = g_strdelimit(name_of(test), ".", '_');
    g_ptr_array_add(kernels, echo_kernel(name, values, layouts[test->layout].arg_layout));
}

static void run_case(const void *spec G_GNUC_UNUSED, CaseRun *run)
{
    echo_run(run);
}

const Suite suite_args = { "args", list_cases, add_kernels, run_case };
