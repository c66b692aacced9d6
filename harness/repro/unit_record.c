#include "harness/repro/unit_record.h"

#include "backends/source.h"
#include "harness/repro/pipeline_record.h"

/* Stands for each folder of headers, where a name is resolved without the file system. */
#define HEADER_ROOT "/repro-include/"

static json_t *bytes_json(const char *text)
{
    return text ? channel_from_path(text) : NULL;
}

static json_t *params_record(const Kernel *kernel, size_t pointer_bytes)
{
    g_autofree size_t *offsets = g_new(size_t, kernel->params->len);
    kernel_layout(kernel, pointer_bytes, offsets);
    json_t *params = json_array();
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        size_t size =
            param->kind == PARAM_SCALAR && kernel->arg_layout.slots ? 8 : param_size(param);
        json_array_append_new(
            params,
            json_pack("{so si si sI sI si}", "name", bytes_json(param->name), "kind", param->kind,
                      "type", param->type, "size",
                      (json_int_t)(param->kind == PARAM_SHARED ? size * param->count : size),
                      "offset", (json_int_t)offsets[i], "address", param->address));
    }
    return params;
}

static json_t *strings_json(const GPtrArray *strings)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < strings->len; i++)
        json_array_append_new(array, bytes_json(strings->pdata[i]));
    return array;
}

/* The kernel printed with no other entry point, for a minimal reproducer. */
static json_t *alone_record(Device *device, Kernel *kernel)
{
    g_autoptr(GPtrArray) extensions = g_ptr_array_new();
    g_autofree char *source = device_print(device, kernel, true, extensions);
    g_autofree char *unguarded = device_print(device, kernel, false, NULL);
    return json_pack("{so so so}", "source", bytes_json(source), "unguarded", bytes_json(unguarded),
                     "extensions", strings_json(extensions));
}

static json_t *kernel_record(Device *device, const CompileUnit *unit, unsigned entry)
{
    Kernel *kernel = unit->kernels->pdata[entry];
    g_auto(Needs) needs = kernel_needs(kernel);
    size_t pointer_bytes = unit->spirv ? 0 : sizeof(uint64_t);
    /* SPIR-V has one entry point already, and its buffers are bound past their guards. */
    bool can_be_simpler = !unit->spirv && !kernel->native;
    bool has_plan = device->info->frontend == FRONTEND_GLSLANG && unit->interface;
    return json_pack("{so so* s[iii] so sI sI so* sb sb sb sb si sb}", "entry",
                     bytes_json(unit->entries->pdata[entry]), "alone",
                     can_be_simpler ? alone_record(device, kernel) : NULL, "group",
                     kernel_group(kernel, 0), kernel_group(kernel, 1), kernel_group(kernel, 2),
                     "params", params_record(kernel, pointer_bytes), "argument_bytes",
                     (json_int_t)kernel_layout(kernel, pointer_bytes, NULL), "shared_bytes",
                     (json_int_t)(kernel->native ? kernel_shared_bytes(kernel) : 0), "pipeline",
                     has_plan ? pipeline_record(kernel, unit->interface) : NULL, "packed",
                     kernel->arg_layout.packed, "native", kernel->native != NULL, "unoptimized",
                     (source_build_features(unit) & FEATURE_BIT(FEATURE_UNOPTIMIZED)) != 0,
                     "addresses", (kernel->features & FEATURE_BIT(FEATURE_BUFFER_ADDRESSES)) != 0,
                     "subgroup_size", kernel->subgroup_size, "signed_remainder",
                     (needs.features & FEATURE_BIT(FEATURE_SIGNED_REMAINDER)) != 0);
}

static GPtrArray *include_folders(const Native *native)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    for (const char *const *option = native->options; *option; option++) {
        const char *folder = g_str_has_prefix(*option, "-I") ? *option + strlen("-I") : NULL;
        if (folder && !*folder && option[1])
            folder = *++option;
        char *unquoted = folder ? g_shell_unquote(folder, NULL) : NULL;
        if (folder)
            g_ptr_array_add(folders, unquoted ? unquoted : g_strdup(folder));
    }
    return folders;
}

static char *read_header(const GPtrArray *folders, const char *name)
{
    char *text = NULL;
    for (unsigned i = 0; i < folders->len && !text; i++) {
        g_autofree char *path = g_build_filename(folders->pdata[i], name, NULL);
        g_file_get_contents(path, &text, NULL, NULL);
    }
    return text;
}

/* A header is looked for beside the one that names it, which is in `place`, and from the top. */
static void add_included(json_t *included, const GPtrArray *folders, const char *source,
                         const char *place)
{
    g_autoptr(GRegex) directive =
        g_regex_new("#\\s*include\\s*[<\"]([^/<>\"\\n][^<>\"\\n]*)[>\"]", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(directive, source, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL)) {
        g_autofree char *written = g_match_info_fetch(match, 1);
        const char *const starts[] = { place, HEADER_ROOT };
        for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
            g_autofree char *path = g_canonicalize_filename(written, starts[i]);
            /* One that lies above the folders would be written outside the reproducer. */
            const char *name =
                g_str_has_prefix(path, HEADER_ROOT) ? path + strlen(HEADER_ROOT) : NULL;
            g_autofree char *text =
                name && g_utf8_validate(name, -1, NULL) && !json_object_get(included, name)
                    ? read_header(folders, name)
                    : NULL;
            if (text) {
                g_autofree char *parent = g_path_get_dirname(path);
                json_object_set_new(included, name, bytes_json(text));
                add_included(included, folders, text, parent);
            }
        }
    }
}

/* The headers that native code finds through its own options, which may be gone soon. */
static void add_headers(json_t *record, const Native *native)
{
    json_t *included = json_object();
    g_autoptr(GPtrArray) folders = include_folders(native);
    add_included(included, folders, native->code, HEADER_ROOT);
    json_object_update_new(record, json_pack("{so so* so*}", "included", included, "header_name",
                                             bytes_json(native->header_name), "header",
                                             bytes_json(native->header)));
}

json_t *unit_record(Device *device, const CompileUnit *unit)
{
    json_t *kernels = json_array();
    for (unsigned i = 0; i < unit->kernels->len; i++)
        json_array_append_new(kernels, kernel_record(device, unit, i));
    g_autofree char *spirv = unit->spirv ? g_base64_encode(g_bytes_get_data(unit->spirv, NULL),
                                                           g_bytes_get_size(unit->spirv))
                                         : NULL;
    json_t *record =
        json_pack("{si so* ss* so so so}", "language", unit->language, "source",
                  bytes_json(unit->source), "spirv", spirv, "options", strings_json(unit->options),
                  "extensions", strings_json(unit->extensions), "kernels", kernels);
    const Native *native = ((const Kernel *)unit->kernels->pdata[0])->native;
    if (native && !unit->spirv)
        add_headers(record, native);
    return record;
}
