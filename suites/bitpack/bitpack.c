/* Reads and writes fields that are narrower than the words that hold them. A write is the same for
 * both signs, so it has only the unsigned types. */
#include "suites/bitpack/read.h"
#include "suites/bitpack/write.h"

enum { QUICK_LAYOUTS = 3 };

static const FieldLayout layouts[] = {
    { "fields", LAYOUT_FIELDS },    { "array4", LAYOUT_ARRAY, 4 }, { "struct", LAYOUT_STRUCT, 0 },
    { "padded", LAYOUT_STRUCT, 1 }, { "array1", LAYOUT_ARRAY, 1 }, { "array2", LAYOUT_ARRAY, 2 },
    { "array3", LAYOUT_ARRAY, 3 },
};

static const struct {
    const char *name, *suffix;
    AccessMethod method;
    unsigned types;
    Dtype floating; /* DTYPE_BOOL where the result is no float */
    unsigned quick_types, quick_layouts;
} forms[] = {
    { "load", "", METHOD_SHIFTS, TYPES_INTEGER, DTYPE_BOOL, TYPES_INTEGER, QUICK_LAYOUTS },
    { "extract", "", METHOD_EXTRACT, TYPES_INTEGER, DTYPE_BOOL, TYPES_INTEGER, QUICK_LAYOUTS },
    { "fixed", ".tof32", METHOD_SHIFTS, TYPES_INTEGER, DTYPE_F32,
      DTYPE_BIT(DTYPE_I8) | DTYPE_BIT(DTYPE_U8) | TYPES_INTEGER32, 2 },
    { "fixed", ".tof64", METHOD_SHIFTS, TYPES_INTEGER, DTYPE_F64,
      DTYPE_BIT(DTYPE_I16) | DTYPE_BIT(DTYPE_U16) | TYPES_INTEGER64, 2 },
    { "store", "", METHOD_OWNED, TYPES_UNSIGNED, DTYPE_BOOL, TYPES_UNSIGNED, QUICK_LAYOUTS },
    { "store", ".viamasks", METHOD_MASKS, TYPES_UNSIGNED, DTYPE_BOOL, TYPES_UNSIGNED, 2 },
    { "store", ".viacas", METHOD_SWAP, TYPES_UNSIGNED, DTYPE_BOOL, TYPES_UNSIGNED, 2 },
    { "add", ".viacas", METHOD_ADD, TYPES_UNSIGNED, DTYPE_BOOL, TYPES_UNSIGNED, 2 },
};

static void list_cases(CaseList *list)
{
    bool is_quick = list->depth == DEPTH_QUICK;
    for (size_t f = 0; f < G_N_ELEMENTS(forms); f++) {
        size_t layout_count = is_quick ? forms[f].quick_layouts : G_N_ELEMENTS(layouts);
        for (Dtype type = 0; type < DTYPE_COUNT; type++) {
            if (!dtype_in(type, is_quick ? forms[f].quick_types : forms[f].types))
                continue;
            /* A narrow field is widened further, which shows how its sign was extended. */
            Dtype widened = dtype_integer(MAX(dtype_bytes(type), 4),
                                          dtype_bytes(type) < 4 || dtype_in(type, TYPES_SIGNED));
            const char *batch = is_quick ? "all" : dtypes[type].name;
            for (size_t i = 0; i < layout_count; i++) {
                FieldAccess spec = { forms[f].method, &layouts[i], type,
                                     dtype_is_float(forms[f].floating) ? forms[f].floating
                                                                       : widened };
                case_list_add(list, &spec, sizeof spec, batch, "%s.%s.%s%s", forms[f].name,
                              dtypes[type].name, layouts[i].name, forms[f].suffix);
            }
        }
    }
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    g_ptr_array_add(kernels, access_kernel(spec, device));
}

static void run_case(const void *spec, CaseRun *run)
{
    const FieldAccess *access = spec;
    if (access->method < METHOD_OWNED)
        read_run(access, run);
    else
        write_run(access, run);
}

const Suite suite_bitpack = { "bitpack", list_cases, add_kernels, run_case };
