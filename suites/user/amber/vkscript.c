/* Reads VkScript, which has one pipeline, and makes a buffer when a binding is first named. */
#include "suites/user/amber/script.h"

#define NEXT_SECTION "^\\[[a-z ]+\\]"

typedef struct {
    Script *script;
    Scanner *scanner;
    ScriptPipeline *pipeline;
    Margin margin;
    GByteArray *push_bytes;
    /* For each buffer. `ssbo BINDING SIZE` counts elements of a type that may be given later. */
    struct {
        size_t elements;
        bool has_type;
    } known[CASE_MAX_KEYS + 1];
} VkReader;

/* Makes the buffer if it is new and `kind` is given. Returns NULL after an error. */
static ScriptBuffer *scan_buffer(VkReader *reader, const char *kind)
{
    Scanner *scanner = reader->scanner;
    ScriptBinding place = { .binding = scan_count(scanner, "a binding", 0, CASE_MAX_BINDING) };
    if (scan_take(scanner, ":")) {
        place.set = place.binding;
        if (place.set > CASE_MAX_SET)
            scan_refuse(scanner, "the set must be at most %d", CASE_MAX_SET);
        place.binding = scan_count(scanner, "a binding", 0, CASE_MAX_BINDING);
    }
    const GArray *bindings = reader->pipeline->bindings;
    for (unsigned i = 0; i < bindings->len; i++) {
        const ScriptBinding *bound = &g_array_index(bindings, ScriptBinding, i);
        if (bound->set == place.set && bound->binding == place.binding)
            return bound->buffer;
    }
    if (!kind || !scan_goes_on(scanner)) {
        scan_refuse(scanner, "there is no buffer at %u:%u yet", place.set, place.binding);
        return NULL;
    }
    g_autofree char *name = g_strdup_printf("%s_%u_%u", kind, place.set, place.binding);
    place.buffer = script_add_buffer(reader->script, name, BYTE_TYPE);
    script_bind(reader->script, reader->pipeline, place);
    return place.buffer;
}

/* A buffer has its final size from the start, which a shader could tell by its length. */
static void grow(VkReader *reader, ScriptBuffer *buffer, uint64_t size)
{
    const ScriptShader *shader = reader->pipeline->shader;
    if (size <= buffer->size)
        return;
    if (reader->script->launches->len && buffer->size &&
        (strlen(shader->code) < shader->bytes ||
         g_regex_match_simple("\\.\\s*length\\b|OpArrayLength", shader->code, G_REGEX_RAW, 0)))
        scan_lacks(reader->scanner, "a buffer that grows between launches");
    script_resize(reader->script, buffer, size);
}

static void note_type(VkReader *reader, ScriptBuffer *buffer, DataType type)
{
    if (reader->known[buffer->index].has_type)
        return;
    reader->known[buffer->index].has_type = true;
    buffer->type = type;
    script_resize(reader->script, buffer,
                  MAX(buffer->size, reader->known[buffer->index].elements * element_bytes(type)));
}

static size_t scan_offset(Scanner *scanner, DataType type, uint32_t most)
{
    size_t offset = scan_count(scanner, "the offset", 0, most);
    if (offset % dtype_bytes(type.layout.type))
        scan_refuse(scanner, "the offset must be a multiple of %u", dtype_bytes(type.layout.type));
    return offset;
}

static GBytes *scan_rows(Scanner *scanner, DataType type)
{
    g_autoptr(Array) values = scan_values(scanner, type.layout.type);
    if (values->count % type.layout.row)
        scan_refuse(scanner, "the number of values must be a multiple of %u", type.layout.row);
    return values_lay_out(values, type.layout);
}

static void read_write(VkReader *reader, ScriptBuffer *buffer, bool is_std140)
{
    Scanner *scanner = reader->scanner;
    ArrayProbe write = { PROBE_WRITE, scanner->line, .array = buffer->index };
    DataType type = scan_vkscript_type(scanner, is_std140);
    write.layout = type.layout;
    write.offset = scan_offset(scanner, type, CASE_MAX_ARRAY_BYTES);
    write.values = scan_rows(scanner, type);
    note_type(reader, buffer, type);
    grow(reader, buffer, write.offset + g_bytes_get_size(write.values));
    script_add_probe(reader->script, write);
}

static void read_ssbo(VkReader *reader)
{
    ScriptBuffer *buffer = scan_buffer(reader, "ssbo");
    if (buffer && scan_take(reader->scanner, "subdata")) {
        read_write(reader, buffer, false);
    } else if (buffer) {
        size_t elements = scan_count(reader->scanner, "the size", 1, UINT32_MAX);
        reader->known[buffer->index].elements = elements;
        grow(reader, buffer, elements * element_bytes(buffer->type));
    }
}

static void read_uniform(VkReader *reader)
{
    Scanner *scanner = reader->scanner;
    if (scan_take(scanner, "ubo")) {
        ScriptBuffer *buffer = scan_buffer(reader, "ubo");
        if (buffer)
            read_write(reader, buffer, true);
        return;
    }
    DataType type = scan_vkscript_type(scanner, false);
    size_t offset = scan_offset(scanner, type, SCRIPT_MAX_PUSH_BYTES), size;
    g_autoptr(GBytes) rows = scan_rows(scanner, type);
    const void *bytes = g_bytes_get_data(rows, &size);
    if (offset + size > SCRIPT_MAX_PUSH_BYTES) {
        scan_refuse(scanner, "the push constants pass the limit of %d bytes",
                    SCRIPT_MAX_PUSH_BYTES);
        return;
    }
    while (reader->push_bytes->len < offset + size)
        g_byte_array_append(reader->push_bytes, &(uint8_t){ 0 }, 1);
    memcpy(reader->push_bytes->data + offset, bytes, size);
}

static void read_probe(VkReader *reader)
{
    Scanner *scanner = reader->scanner;
    ArrayProbe probe = { .line = scanner->line };
    if (scan_choose(scanner, "kind of probe", "ssbo all rect rgb rgba") > 0)
        scan_lacks(scanner, "a graphics pipeline");
    DataType type = scan_vkscript_type(scanner, false);
    ScriptBuffer *buffer = scan_buffer(reader, NULL);
    probe.offset = scan_offset(scanner, type, CASE_MAX_ARRAY_BYTES);
    probe.kind = scan_choose(scanner, "comparison", "== != < <= > >= ~=");
    if (!scan_goes_on(scanner))
        return;
    note_type(reader, buffer, type);
    probe.array = buffer->index;
    probe.layout = type.layout;
    probe.margin = probe.kind == PROBE_NEAR ? reader->margin : DEFAULT_MARGIN;
    script_read_probe(reader->script, probe);
}

static void read_compute(VkReader *reader)
{
    const GByteArray *push = reader->push_bytes;
    if (scan_take(reader->scanner, "entrypoint"))
        reader->pipeline->entry = scan_word(reader->scanner, "the entry point");
    else if (!reader->pipeline->shader)
        scan_refuse(reader->scanner, "the script has no [compute shader]");
    else
        script_read_launch(reader->script, reader->pipeline,
                           push->len ? g_bytes_new(push->data, push->len) : NULL);
}

static void read_command(VkReader *reader)
{
    switch (scan_choose(reader->scanner, "command",
                        "ssbo uniform probe compute tolerance clear draw relative")) {
    case 0:
        read_ssbo(reader);
        break;
    case 1:
        read_uniform(reader);
        break;
    case 2:
        read_probe(reader);
        break;
    case 3:
        read_compute(reader);
        break;
    case 4:
        reader->margin = script_read_margin(reader->script);
        break;
    default:
        scan_lacks(reader->scanner, "a graphics pipeline");
    }
}

static void read_requirement(VkReader *reader)
{
    Scanner *scanner = reader->scanner;
    if (scan_take(scanner, "fence_timeout"))
        scan_count(scanner, "the timeout", 0, UINT32_MAX);
    else if (scan_take(scanner, "framebuffer") || scan_take(scanner, "depthstencil") ||
             scan_take(scanner, "fbsize"))
        scan_lacks(scanner, "a graphics pipeline");
    else
        script_require(reader->script, scan_word(scanner, "a requirement"));
}

static void read_shader(VkReader *reader, const char *name)
{
    Scanner *scanner = reader->scanner;
    if (reader->pipeline->shader)
        scan_refuse(scanner, "the script has a second compute shader");
    ScriptShader shader = { strstr(name, "spirv") ? LANGUAGE_SPIRV : LANGUAGE_GLSL,
                            .origin = { scanner->reader->path, scanner->line + 1 } };
    shader.code = scan_text(scanner, NEXT_SECTION);
    shader.bytes = strlen(shader.code);
    if (strstr(name, "hex"))
        script_decode_hex(reader->script, &shader);
    reader->pipeline->shader = script_add_shader(reader->script, shader);
}

static const char *scan_heading(Scanner *scanner)
{
    static const char *const sections[] = {
        "[comment]",
        "[require]",
        "[test]",
        "[compute shader]",
        "[compute shader spirv]",
        "[compute shader spirv hex]",
        NULL,
    };
    g_autoptr(GString) name = g_string_new(scan_word(scanner, "a section"));
    while (!g_str_has_suffix(name->str, "]") && scan_has_word(scanner))
        g_string_append_printf(name, " %s", scan_word(scanner, "a word"));
    for (const char *const *section = sections; *section; section++) {
        if (strcmp(*section, name->str) == 0)
            return *section;
    }
    if (scan_goes_on(scanner))
        refuse_word(scanner->reader, scanner->line, "section", name->str, sections);
    return "";
}

static void read_lines(VkReader *reader, void (*read_line)(VkReader *))
{
    while (scan_end(reader->scanner) && scan_more(reader->scanner) && *reader->scanner->at != '[')
        read_line(reader);
}

/* The sections may come in any order, so the tests are read in a second pass. */
static void read_sections(VkReader *reader, bool reads_tests)
{
    Scanner *scanner = reader->scanner;
    for (unsigned count = 0; scan_more(scanner); count++) {
        if (count == CASE_MAX_KEYS)
            scan_refuse(scanner, "more than the limit of %d sections", CASE_MAX_KEYS);
        const char *name = scan_heading(scanner);
        if (reads_tests && strcmp(name, "[test]") == 0)
            read_lines(reader, read_command);
        else if (!reads_tests && strcmp(name, "[require]") == 0)
            read_lines(reader, read_requirement);
        else if (!reads_tests && strstr(name, "shader"))
            read_shader(reader, name);
        else
            scan_text(scanner, NEXT_SECTION);
    }
}

void read_vkscript(Script *script)
{
    Scanner *scanner = &script->scanner;
    g_autoptr(GByteArray) push_bytes = g_byte_array_new();
    VkReader reader = { script, scanner, script_add_pipeline(script, NULL), DEFAULT_MARGIN,
                        push_bytes };
    if (scan_more(scanner) && *scanner->at != '[')
        scan_refuse(scanner, "AmberScript starts with the line #!amber, and VkScript with a "
                             "section, such as [compute shader]");
    const Scanner start = *scanner;
    read_sections(&reader, false);
    if (!scan_goes_on(scanner))
        return;
    *scanner = start;
    read_sections(&reader, true);
    /* Values of several types may lie in one buffer. */
    for (unsigned i = 0; i < script->buffers->len; i++)
        ((ScriptBuffer *)script->buffers->pdata[i])->type = BYTE_TYPE;
}
