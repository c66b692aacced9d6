/* The calls of reproduce(). */
#include "backends/backend.h"
#include "harness/repro/draft.h"

#include <inttypes.h>

static bool is_image(const json_t *memory)
{
    return json_object_get(memory, "width") != NULL;
}

static const char *stem_of(Draft *draft, json_int_t number)
{
    const char *stem = g_hash_table_lookup(draft->memories, GINT_TO_POINTER(number));
    if (!stem) {
        g_autofree char *name =
            channel_to_path(json_object_get(trace_memory(draft->trace, number), "name"));
        stem = draft_identifier(draft, *name ? name : "scratch");
        g_hash_table_insert(draft->memories, GINT_TO_POINTER(number), (char *)stem);
    }
    return stem;
}

char *draft_memory(Draft *draft, json_int_t number)
{
    return g_strconcat(stem_of(draft, number),
                       is_image(trace_memory(draft->trace, number)) ? "_image" : "_buffer", NULL);
}

typedef struct {
    Draft *draft;
    const json_t *event;
    const json_t *memory; /* that it is about, or NULL */
    const char *name;     /* of that */
} Step;

static void write_allocate(const Step *step)
{
    static const char *const formats[TEXELS_COUNT] = { "RGBA_F32", "RGBA_F16", "RGBA_UNORM8" };
    const json_t *memory = step->memory;
    GString *steps = step->draft->steps;
    draft_set(step->draft, "IMAGES", is_image(memory));
    g_string_append_printf(step->draft->declarations, "static Memory *%s;\n", step->name);
    if (is_image(memory))
        g_string_append_printf(steps, "    %s = new_image(%d, %d, %s);\n", step->name,
                               (int)record_count(memory, "width"),
                               (int)record_count(memory, "height"),
                               formats[record_count(memory, "texels")]);
    else
        g_string_append_printf(steps, "    %s = new_buffer(%zu * sizeof(%s));\n", step->name,
                               memory_payload_bytes(memory) / dtype_bytes(memory_type(memory)),
                               c_type_name(memory_type(memory)));
}

/* Whether the bytes are the poison that is made from the expected values. */
static bool invert_expected(const Step *step, const uint8_t *bytes, size_t size)
{
    const json_t *evidence = step->draft->trace->evidence;
    size_t expected_size = 0;
    const uint8_t *expected =
        trace_bytes(step->draft->trace, json_object_get(evidence, "expected"), &expected_size);
    bool inverts = record_count(evidence, "memory") == record_count(step->event, "memory") &&
                   size == expected_size;
    for (size_t i = 0; inverts && i < size; i++)
        inverts = (bytes[i] ^ expected[i]) == 0xff;
    return inverts;
}

static void write_upload(const Step *step)
{
    Draft *draft = step->draft;
    size_t size, place = (size_t)record_count(step->event, "place"),
                 whole = memory_payload_bytes(step->memory);
    const uint8_t *bytes = trace_bytes(draft->trace, json_object_get(step->event, "data"), &size);
    g_autofree char *wish =
        g_strconcat(stem_of(draft, record_count(step->event, "memory")), "_data", NULL);
    if (is_image(step->memory)) {
        const char *data = draft_array(draft, wish, memory_type(step->memory), bytes, size);
        g_string_append_printf(draft->steps, "    upload_image(%s, %zu, %s, sizeof %s);\n",
                               step->name, place, data, data);
        return;
    }
    /* The program has guards of its own. */
    size_t start = MAX(place, BUFFER_GUARD), end = MIN(place + size, BUFFER_GUARD + whole);
    if (start >= end)
        return;
    bytes += start - place;
    size = end - start;
    bool is_poison = size == whole && invert_expected(step, bytes, size);
    const char *data = is_poison ? draft_expected(draft)
                                 : draft_array(draft, wish, memory_type(step->memory), bytes, size);
    if (size == whole)
        g_string_append_printf(draft->steps, "    upload%s(%s, %s, sizeof %s);\n",
                               is_poison ? "_inverted" : "", step->name, data, data);
    else
        g_string_append_printf(
            draft->steps, "    write_memory(%s, GUARD + %zu, repeated(%s, sizeof %s, %zu), %zu);\n",
            step->name, start - BUFFER_GUARD, data, data, size, size);
}

static void write_download(const Step *step)
{
    size_t place = (size_t)record_count(step->event, "place"), start = MAX(place, BUFFER_GUARD);
    size_t end = MIN(place + (size_t)record_count(step->event, "bytes"),
                     BUFFER_GUARD + memory_payload_bytes(step->memory));
    if (is_image(step->memory))
        g_string_append_printf(step->draft->steps, "    download_image(%s, %zu);\n", step->name,
                               place);
    else if (start < end)
        g_string_append_printf(step->draft->steps, "    free(download(%s, %zu, %zu));\n",
                               step->name, start - BUFFER_GUARD, end - start);
}

static void write_release(const Step *step)
{
    /* The check comes before the case frees anything that it reads. */
    if (!step->draft->trace->evidence)
        g_string_append_printf(step->draft->steps, "    release(%s);\n", step->name);
}

static const char *build_once(Draft *draft, json_int_t program, json_int_t entry)
{
    bool is_new;
    const char *kernel = draft_kernel(draft, program, entry, &is_new);
    if (!is_new)
        return kernel;
    g_string_append_printf(draft->steps, "    build(&%s);\n", kernel);
    const json_t *reload = json_object_get(trace_unit(draft->trace, program), "reload");
    if (reload)
        g_string_append_printf(draft->steps, "    reload(&%s%s);\n", kernel,
                               !draft_has(draft, "NVIDIA")     ? ""
                               : record_flag(reload, "as_ptx") ? ", true"
                                                               : ", false");
    return kernel;
}

/* Where a program does not build, a tidy draft builds each of its entry points alone. */
static void write_build(const Step *step)
{
    json_int_t program = record_count(step->event, "program");
    const json_t *kernels = json_object_get(trace_unit(step->draft->trace, program), "kernels");
    for (size_t i = 0; i < (step->draft->recipe.is_tidy ? json_array_size(kernels) : 1); i++)
        build_once(step->draft, program, (json_int_t)i);
}

static void append_value(Draft *draft, const json_t *param, const json_t *value)
{
    size_t stored, size = (size_t)record_count(param, "size");
    const void *bytes = trace_bytes(draft->trace, value, &stored);
    Dtype type =
        record_count(param, "kind") == PARAM_STRUCT ? DTYPE_U8 : (Dtype)record_count(param, "type");
    if (record_count(param, "kind") != PARAM_SCALAR) {
        g_autofree char *name = channel_to_path(json_object_get(param, "name"));
        g_autofree char *wish = g_strconcat(name, "_value", NULL);
        const char *array = draft_array(draft, wish, type, bytes, size);
        g_string_append_printf(draft->steps, "VALUE, .bytes = repeated(%s, sizeof %s, %zu)", array,
                               array, size);
    } else {
        /* A slot's spare bytes hold noise. */
        Dtype whole = dtype_integer((unsigned)size, false);
        g_autofree char *literal =
            size == dtype_bytes(type) ? c_literal(type, dtype_load(type, bytes, 0)) : NULL;
        g_autofree char *bits = g_strdup_printf("0x%" PRIx64, dtype_load(whole, bytes, 0));
        g_string_append_printf(draft->steps, "VALUE, .bytes = &(%s){ %s }",
                               c_type_name(literal ? type : whole), literal ? literal : bits);
    }
    g_string_append_printf(draft->steps, ", .size = %zu", size);
}

static void append_memory(Draft *draft, const json_t *param, const json_t *value)
{
    static const char *const addresses[ADDRESS_COUNT] = { "BORDER", "EDGE", "REPEAT", "MIRROR" };
    ParamKind kind = (ParamKind)record_count(param, "kind");
    g_autofree char *name = draft_memory(draft, json_integer_value(value));
    g_string_append_printf(draft->steps, "%s, %s",
                           kind < PARAM_SAMPLED_IMAGE    ? "BUFFER"
                           : kind == PARAM_SAMPLED_IMAGE ? "SAMPLED_IMAGE"
                                                         : "STORAGE_IMAGE",
                           name);
    draft_set(draft, "SURFACES", kind > PARAM_SAMPLED_IMAGE);
    if (kind == PARAM_SAMPLED_IMAGE && !draft_has(draft, "OPENCL"))
        g_string_append_printf(draft->steps, ", .address = %s",
                               addresses[record_count(param, "address")]);
    if (draft_has(draft, "VULKAN"))
        g_string_append_printf(draft->steps, ", .binding = %d",
                               (int)record_count(param, "binding"));
}

static void write_launch(const Step *step)
{
    Draft *draft = step->draft;
    const json_t *groups = json_object_get(step->event, "groups"),
                 *record = trace_kernel(draft->trace, step->event);
    const json_t *params = json_object_get(record, "params");
    const char *kernel =
        build_once(draft, record_count(step->event, "program"), record_count(step->event, "entry"));
    g_string_append_printf(draft->steps, "    launch(&%s, ", kernel);
    if (draft_has(draft, "OPENCL"))
        g_string_append_printf(draft->steps, "/* dimensions */ %d, ",
                               (int)record_count(step->event, "dimensions"));
    g_string_append_printf(draft->steps, "%u, %u, %u, (Argument[]){\n",
                           (unsigned)integer_at(groups, 0), (unsigned)integer_at(groups, 1),
                           (unsigned)integer_at(groups, 2));
    for (size_t i = 0; i < json_array_size(params); i++) {
        const json_t *param = json_array_get(params, i);
        const json_t *value = json_array_get(json_object_get(step->event, "values"), i);
        bool is_shared = record_count(param, "kind") == PARAM_SHARED,
             is_value = json_is_array(value);
        if (is_shared && !(record_flag(record, "native") && draft_has(draft, "OPENCL")))
            continue;
        g_string_append(draft->steps, "        { ");
        if (is_shared)
            g_string_append_printf(draft->steps, "SHARED, .size = %d",
                                   (int)record_count(param, "size"));
        else
            (is_value ? append_value : append_memory)(draft, param, value);
        if (json_is_true(json_array_get(json_object_get(step->event, "measured"), i))) {
            /* As in the run, the range ends with the buffer's last byte, and is never empty. */
            size_t bytes =
                memory_payload_bytes(trace_memory(draft->trace, json_integer_value(value)));
            g_string_append_printf(draft->steps, ", .size = %zu", MAX(bytes, 1));
        }
        if (!draft_has(draft, "OPENCL") && (is_value || !draft_has(draft, "VULKAN")))
            g_string_append_printf(draft->steps, ", .offset = %d",
                                   (int)record_count(param, "offset"));
        g_autofree char *name = comment_text(record_text(param, "name"));
        g_string_append_printf(draft->steps, " }, /* %s */\n", name);
    }
    g_string_append(draft->steps, "        { END },\n    });\n");
}

static bool is_build(const json_t *event)
{
    return step_is(event, "build") || step_is(event, "reload");
}

/* A launch's failure may be reported only by a later call. */
static size_t first_suspect(const json_t *events)
{
    size_t suspect = 0;
    for (size_t i = 0, count = json_array_size(events); i < count; i++) {
        const json_t *event = json_array_get(events, i);
        if (step_is(event, "launch") || (is_build(event) && i + 1 == count))
            suspect = i;
    }
    return suspect;
}

void draft_steps(Draft *draft)
{
    static const struct {
        const char *kind;
        void (*write)(const Step *step);
    } writers[] = {
        { "reload", write_build },  { "allocate", write_allocate }, { "write", write_upload },
        { "read", write_download }, { "free", write_release },      { "build", write_build },
        { "launch", write_launch },
    };
    const Trace *trace = draft->trace;
    g_autoptr(json_t) events =
        draft->recipe.is_tidy ? trace_slice(trace) : json_incref(trace->steps);
    size_t suspect = first_suspect(events);
    for (size_t i = 0, count = json_array_size(events); i < count; i++) {
        const json_t *event = json_array_get(events, i);
        json_int_t number = record_count(event, "memory");
        g_autofree char *name = number ? draft_memory(draft, number) : NULL;
        /* Any other build is made when its kernel is first launched. */
        bool is_due = !is_build(event) || i + 1 == count;
        if (i == suspect && draft_has(draft, "FAULT_IS_IN_A_CALL"))
            g_string_append(draft->steps, "    has_reached_fault = true;\n");
        for (size_t k = 0; is_due && k < G_N_ELEMENTS(writers); k++) {
            if (step_is(event, writers[k].kind))
                writers[k].write(&(Step){ draft, event, trace_memory(trace, number), name });
        }
    }
}
