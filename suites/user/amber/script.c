#include "suites/user/amber/script.h"

#include <math.h>

static void buffer_free(ScriptBuffer *buffer)
{
    g_clear_pointer(&buffer->start, g_bytes_unref);
    g_free(buffer);
}

static void pipeline_free(ScriptPipeline *pipeline)
{
    g_array_unref(pipeline->bindings);
    g_array_unref(pipeline->constants);
    g_ptr_array_unref(pipeline->options);
    g_free(pipeline);
}

static void launch_clear(ScriptLaunch *launch)
{
    g_clear_pointer(&launch->push_bytes, g_bytes_unref);
}

Script script_new(CaseReader *reader)
{
    Script script = {
        .scanner = { reader, "", 1, g_string_chunk_new(4096) },
        .buffers = g_ptr_array_new_with_free_func((GDestroyNotify)buffer_free),
        .shaders = g_ptr_array_new_with_free_func(g_free),
        .pipelines = g_ptr_array_new_with_free_func((GDestroyNotify)pipeline_free),
        .launches = g_array_new(false, false, sizeof(ScriptLaunch)),
        .probes = g_array_new(false, false, sizeof(ArrayProbe)),
        .required = g_ptr_array_new_with_free_func(g_free),
    };
    g_array_set_clear_func(script.launches, (GDestroyNotify)launch_clear);
    g_array_set_clear_func(script.probes, (GDestroyNotify)probe_clear);
    return script;
}

void script_clear(Script *script)
{
    g_string_chunk_free(script->scanner.strings);
    g_ptr_array_unref(script->buffers);
    g_ptr_array_unref(script->shaders);
    g_ptr_array_unref(script->pipelines);
    g_array_unref(script->launches);
    g_array_unref(script->probes);
    g_ptr_array_unref(script->required);
}

static void check_count(Script *script, unsigned count, int most, const char *what)
{
    if (count > (unsigned)most)
        scan_refuse(&script->scanner, "more than the limit of %d %s", most, what);
}

static void *add_copy(Script *script, GPtrArray *list, const void *item, size_t size,
                      const char *what)
{
    g_ptr_array_add(list, g_memdup2(item, size));
    check_count(script, list->len, CASE_MAX_KEYS, what);
    return list->pdata[list->len - 1];
}

ScriptBuffer *script_add_buffer(Script *script, const char *name, DataType type)
{
    const ScriptBuffer buffer = { g_string_chunk_insert(script->scanner.strings, name),
                                  script->scanner.line, script->buffers->len, type };
    return add_copy(script, script->buffers, &buffer, sizeof buffer, "buffers");
}

ScriptShader *script_add_shader(Script *script, ScriptShader shader)
{
    return add_copy(script, script->shaders, &shader, sizeof shader, "shaders");
}

ScriptPipeline *script_add_pipeline(Script *script, const ScriptPipeline *parent)
{
    ScriptPipeline pipeline = parent ? *parent : (ScriptPipeline){ .entry = "main" };
    pipeline.bindings =
        parent ? g_array_copy(parent->bindings) : g_array_new(false, false, sizeof(ScriptBinding));
    pipeline.constants = parent ? g_array_copy(parent->constants)
                                : g_array_new(false, false, sizeof(ScriptConstant));
    pipeline.options = parent ? g_ptr_array_copy(parent->options, NULL, NULL) : g_ptr_array_new();
    return add_copy(script, script->pipelines, &pipeline, sizeof pipeline, "pipelines");
}

bool script_resize(Script *script, ScriptBuffer *buffer, uint64_t size)
{
    if (size > CASE_MAX_ARRAY_BYTES)
        return scan_refuse(&script->scanner, "the buffer passes the limit of %d GiB",
                           CASE_MAX_ARRAY_BYTES >> 30);
    buffer->size = size;
    return scan_goes_on(&script->scanner);
}

GBytes *script_buffer_bytes(const ScriptBuffer *buffer)
{
    if (buffer->start)
        return g_bytes_ref(buffer->start);
    Dtype type = buffer->type.layout.type;
    Array values = array_wrap(type, buffer->size / dtype_bytes(type), g_malloc(buffer->size));
    array_fill(&values, buffer->fill);
    return g_bytes_new_take(values.data, buffer->size);
}

void script_bind(Script *script, ScriptPipeline *pipeline, ScriptBinding binding)
{
    GArray *bindings = pipeline->bindings;
    for (unsigned i = bindings->len; i-- && !binding.element;) {
        const ScriptBinding *old = &g_array_index(bindings, ScriptBinding, i);
        if (old->set == binding.set && old->binding == binding.binding &&
            old->is_argument == binding.is_argument && g_strcmp0(old->name, binding.name) == 0)
            g_array_remove_index(bindings, i);
    }
    binding.line = script->scanner.line;
    binding.buffer->is_bound = true;
    g_array_append_val(bindings, binding);
    check_count(script, bindings->len, CASE_MAX_KEYS, "bindings");
}

void script_require(Script *script, const char *name)
{
    /* Vulkan 1.1, which is the oldest that gpuconform runs on, has all of these. */
    static const char *const always_there[] = {
        "SubgroupSupportedStages.compute",
        "VK_KHR_16bit_storage",
        "VK_KHR_get_physical_device_properties2",
        "VK_KHR_relaxed_block_layout",
        "VK_KHR_storage_buffer_storage_class",
        "VK_KHR_variable_pointers",
        NULL,
    };
    if (g_strv_contains(always_there, name))
        return;
    if (!g_regex_match_simple("^(\\w+\\.)?\\w+$", name, G_REGEX_RAW, 0))
        scan_refuse(&script->scanner, "'%.80s' is not the name of a feature or an extension", name);
    const char *member = strchr(name, '.') ? strchr(name, '.') + 1 : name;
    if (g_str_has_prefix(name, "SubgroupSupportedOperations.")) {
        g_autofree char *bit =
            g_ascii_strup(strcmp(member, "shuffleRelative") == 0 ? "shuffle_relative" : member, -1);
        g_ptr_array_add(script->required,
                        g_strdup_printf("vulkan:VK_SUBGROUP_FEATURE_%s_BIT", bit));
    } else {
        g_ptr_array_add(script->required,
                        g_strconcat(g_str_has_prefix(name, "VK_") ? "" : "vulkan:", member, NULL));
    }
    check_count(script, script->required->len, CASE_MAX_KEYS, "requirements");
}

void script_decode_hex(Script *script, ScriptShader *shader)
{
    g_autoptr(GString) bytes = g_string_new(NULL);
    const char *at = shader->code;
    for (char *end;; at = end) {
        uint64_t byte = g_ascii_strtoull(at, &end, 16);
        if (end == at || byte > UINT8_MAX)
            break;
        g_string_append_c(bytes, (char)byte);
    }
    if (at[strspn(at, " \t\n")] && scan_goes_on(&script->scanner))
        refuse(script->scanner.reader, shader->origin.line,
               "a shader in hex holds only bytes, such as 0x03 0x02, with blanks between them");
    shader->bytes = bytes->len;
    shader->code =
        g_string_chunk_insert_len(script->scanner.strings, bytes->str, (gssize)bytes->len);
}

void script_add_launch(Script *script, ScriptLaunch launch)
{
    g_array_append_val(script->launches, launch);
    if (launch.push_bytes)
        scan_spend(&script->scanner, g_bytes_get_size(launch.push_bytes));
    check_count(script, script->launches->len, CASE_MAX_LAUNCHES, "launches");
}

void script_read_launch(Script *script, const ScriptPipeline *pipeline, GBytes *push_bytes)
{
    Scanner *scanner = &script->scanner;
    ScriptLaunch launch = { scanner->line, pipeline, pipeline->entry, push_bytes };
    for (int axis = 0; axis < 3; axis++) {
        launch.groups[axis] = scan_count(scanner, "a number of groups", 0, INT32_MAX);
        if (!launch.groups[axis])
            scan_lacks(scanner, "a launch of no groups");
    }
    script_add_launch(script, launch);
}

Margin script_read_margin(Script *script)
{
    Scanner *scanner = &script->scanner;
    Margin margins[4];
    size_t count = 0;
    do {
        double size = scan_real(scanner, "a tolerance");
        if (!isfinite(size) || size < 0)
            scan_refuse(scanner, "a tolerance must be finite and not negative");
        margins[count++] = (Margin){ size, scan_take(scanner, "%") };
        scan_take(scanner, ",");
    } while (count < G_N_ELEMENTS(margins) && scan_has_number(scanner));
    return margins[0];
}

void script_add_probe(Script *script, ArrayProbe probe)
{
    probe.after = script->launches->len;
    g_array_append_val(script->probes, probe);
    if (scan_goes_on(&script->scanner))
        reader_hold(script->scanner.reader, probe.line,
                    sizeof probe + (probe.values ? g_bytes_get_size(probe.values) : 0));
}

void script_read_probe(Script *script, ArrayProbe probe)
{
    g_autoptr(Array) values = scan_values(&script->scanner, probe_value_type(probe.layout.type));
    probe.values = g_bytes_new(values->data, array_bytes(values));
    script_add_probe(script, probe);
}
