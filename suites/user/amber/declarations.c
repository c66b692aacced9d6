#include "suites/user/amber/declarations.h"

#define END_OF_TEXT "\\bEND[ \\t]*(#.*)?$"

static const char *scan_path(Scanner *scanner)
{
    g_autofree char *path = reader_locate(scanner->reader, scan_word(scanner, "the file's name"));
    return g_string_chunk_insert(scanner->strings, path);
}

static GBytes *read_named_file(Scanner *scanner, const char **path, size_t most_bytes)
{
    *path = scan_path(scanner);
    return scan_goes_on(scanner) ? reader_file(scanner->reader, scanner->line, *path, most_bytes)
                                 : NULL;
}

static const char *read_text_file(Scanner *scanner, const char **path)
{
    *path = scan_path(scanner);
    g_autofree char *text =
        scan_goes_on(scanner) ? reader_text(scanner->reader, scanner->line, *path) : NULL;
    return g_string_chunk_insert(scanner->strings, text ? text : "");
}

static void keep_values(Script *script, ScriptBuffer *buffer, const Array *values)
{
    if (values->count % element_values(buffer->type))
        scan_refuse(&script->scanner, "the number of values, %zu, must be a multiple of %zu",
                    values->count, element_values(buffer->type));
    buffer->start = values_lay_out(values, buffer->type.layout);
    script_resize(script, buffer, g_bytes_get_size(buffer->start));
}

/* A value can take many times more memory than its text, and scripts can share one file of text. */
static void keep_listed_values(Script *script, ScriptBuffer *buffer, const Array *values)
{
    keep_values(script, buffer, values);
    if (scan_goes_on(&script->scanner))
        reader_hold(script->scanner.reader, buffer->line, buffer->size);
}

static void read_data(Script *script, ScriptBuffer *buffer)
{
    g_autoptr(Array) values = array_new(buffer->type.layout.type, shape_flat(0));
    while (scan_more_in(&script->scanner, "DATA", buffer->line))
        array_append(values, scan_value(&script->scanner, values->type));
    keep_listed_values(script, buffer, values);
}

/* As in Amber, the file gives the size, whatever SIZE said. */
static void read_data_file(Script *script, ScriptBuffer *buffer)
{
    Scanner *scanner = &script->scanner;
    const char *path;
    if (scan_take(scanner, "BINARY")) {
        GBytes *file = read_named_file(scanner, &path, CASE_MAX_ARRAY_BYTES);
        size_t size = file ? g_bytes_get_size(file) : 0;
        buffer->size = size - size % element_bytes(buffer->type);
        buffer->start = file ? g_bytes_new_from_bytes(file, 0, buffer->size) : NULL;
    } else if (scan_take(scanner, "TEXT")) {
        CaseReader *reader = scanner->reader;
        Scanner data = {
            reader,        read_text_file(scanner, &path), 1, scanner->strings, scanner->words,
            scanner->bytes
        };
        const char *script_path = reader->path;
        reader->path = path;
        g_autoptr(Array) values = array_new(buffer->type.layout.type, shape_flat(0));
        while (scan_more(&data))
            array_append(values, scan_value(&data, values->type));
        reader->path = script_path;
        scanner->words = data.words;
        scanner->bytes = data.bytes;
        keep_listed_values(script, buffer, values);
    } else {
        scan_lacks(scanner, "a PNG image");
    }
}

/* Returns NULL if the values would pass the limit on memory. */
static Array *hold_values(Scanner *scanner, const ScriptBuffer *buffer)
{
    size_t count = buffer->size / element_bytes(buffer->type) * element_values(buffer->type);
    return scan_goes_on(scanner) && reader_hold(scanner->reader, scanner->line, buffer->size)
               ? array_new(buffer->type.layout.type, shape_flat(count))
               : NULL;
}

/* After FILL, SERIES_FROM and INC_BY, Amber does not convert between integers and floats. It takes
 * a number of the wrong kind for zero, and scripts that pass there may rest on that. */
static uint64_t scan_unconverted(Scanner *scanner, Dtype type)
{
    Scanner ahead = *scanner;
    const char *word = scan_word(&ahead, "a value");
    if (!g_regex_match_simple(dtype_is_float(type) ? "^-?\\d+$" : "\\.", word, G_REGEX_RAW, 0))
        return scan_value(scanner, type);
    scan_real(scanner, "a value");
    return 0;
}

static void read_fill(Script *script, ScriptBuffer *buffer)
{
    RowLayout layout = buffer->type.layout;
    buffer->fill = scan_unconverted(&script->scanner, layout.type);
    /* Amber fills a format of several channels as if they were integers, so floats stay zero. */
    if (buffer->type.is_format && layout.row > 1 && dtype_is_float(layout.type))
        buffer->fill = 0;
    g_autoptr(Array) values =
        buffer->fill && layout.padding ? hold_values(&script->scanner, buffer) : NULL;
    if (values) {
        array_fill(values, buffer->fill);
        keep_values(script, buffer, values);
    }
}

/* A series of floats is summed in doubles. */
static void read_series(Script *script, ScriptBuffer *buffer)
{
    Scanner *scanner = &script->scanner;
    Dtype type = buffer->type.layout.type, wide = dtype_is_float(type) ? DTYPE_F64 : DTYPE_U64;
    uint64_t first = scan_unconverted(scanner, wide);
    scan_require(scanner, "INC_BY");
    uint64_t step = scan_unconverted(scanner, wide);
    if (element_values(buffer->type) > 1)
        scan_refuse(scanner, "SERIES_FROM takes no vectors or matrices");
    g_autoptr(Array) values = hold_values(scanner, buffer);
    if (!values)
        return;
    double sum = dtype_decode(wide, first);
    for (size_t i = 0; i < values->count; i++) {
        array_set(values, i,
                  wide == DTYPE_F64 ? stored_bits(type, sum)
                                    : (first + i * step) & dtype_mask(type));
        sum += dtype_decode(wide, step);
    }
    keep_values(script, buffer, values);
}

static ScriptBuffer *declare_buffer(AmberReader *reader, bool is_image)
{
    Scanner *scanner = reader->scanner;
    const char *name = scan_word(scanner, "the buffer's name");
    if (scan_choose(scanner, "kind of buffer", "DATA_TYPE FORMAT") == 1 && !is_image)
        scan_lacks(scanner, "a framebuffer");
    ScriptBuffer *buffer = script_add_buffer(reader->script, name, scan_amber_type(scanner));
    amber_give_name(reader, NAMED_BUFFER, name, buffer);
    return buffer;
}

static void read_contents(Script *script, ScriptBuffer *buffer, uint64_t elements)
{
    static void (*const initializers[])(Script *, ScriptBuffer *) = { read_fill, read_series,
                                                                      read_data_file, read_data };
    Scanner *scanner = &script->scanner;
    uint64_t size = elements * element_bytes(buffer->type);
    if (!script_resize(script, buffer, size) || (buffer->dimensions && !scan_has_word(scanner)))
        return;
    int kind =
        scan_choose(scanner, "initializer",
                    buffer->dimensions ? "FILL SERIES_FROM FILE DATA" : "FILL SERIES_FROM FILE");
    if (kind >= 0)
        initializers[kind](script, buffer);
    if (buffer->dimensions && buffer->size != size)
        scan_refuse(scanner, "the image needs %zu bytes of values, not %zu", (size_t)size,
                    buffer->size);
}

/* Returns the number of texels. */
static uint64_t scan_extents(Scanner *scanner, ScriptBuffer *buffer, unsigned dimensions)
{
    static const char *const words[] = { "WIDTH", "HEIGHT", "DEPTH" };
    uint64_t texels = 1;
    buffer->dimensions = dimensions;
    for (unsigned axis = 0; axis < 3; axis++) {
        bool is_given = axis < dimensions ? scan_require(scanner, words[axis])
                                          : scan_take(scanner, words[axis]);
        buffer->extents[axis] =
            is_given ? scan_count(scanner, words[axis], 1, axis < dimensions ? 1 << 16 : 1) : 1;
        texels *= buffer->extents[axis];
    }
    return texels;
}

void amber_read_buffer(AmberReader *reader)
{
    Scanner *scanner = reader->scanner;
    ScriptBuffer *buffer = declare_buffer(reader, false);
    if (scan_has_word(scanner) && g_str_has_prefix(scanner->at, "WIDTH"))
        read_contents(reader->script, buffer, scan_extents(scanner, buffer, 2));
    else if (scan_choose(scanner, "initializer", "DATA SIZE WIDTH") == 0)
        read_data(reader->script, buffer);
    else
        read_contents(reader->script, buffer, scan_count(scanner, "the size", 0, UINT32_MAX));
}

static void look_for_levels(Scanner *scanner)
{
    if (scan_take(scanner, "SAMPLES") || scan_take(scanner, "MIP_LEVELS"))
        scan_lacks(scanner, "an image with several samples or levels");
}

void amber_read_image(AmberReader *reader)
{
    Scanner *scanner = reader->scanner;
    ScriptBuffer *buffer = declare_buffer(reader, true);
    look_for_levels(scanner);
    unsigned dimensions = scan_choose(scanner, "dimensionality", "DIM_1D DIM_2D DIM_3D") + 1;
    uint64_t texels = scan_extents(scanner, buffer, dimensions);
    look_for_levels(scanner);
    read_contents(reader->script, buffer, texels);
}

static ScriptShader read_text(Scanner *scanner, const char *block)
{
    unsigned line = scanner->line;
    ScriptShader text = { .code = scan_text(scanner, END_OF_TEXT),
                          .origin = { scanner->reader->path, line + 1 } };
    scan_more_in(scanner, block, line);
    return text;
}

void amber_read_virtual_file(AmberReader *reader)
{
    const char *name = scan_word(reader->scanner, "the file's name");
    amber_give_name(reader, NAMED_FILE, name,
                    script_add_shader(reader->script, read_text(reader->scanner, "VIRTUAL_FILE")));
}

static const char *scan_environment(Scanner *scanner)
{
    const char *name = scan_word(scanner, "the target environment");
    if (!g_regex_match_simple("^(spv1\\.[0-6]|vulkan1\\.[0-4]|vulkan1\\.1spv1\\.4)$", name,
                              G_REGEX_RAW, 0))
        scan_refuse(scanner, "a target environment is like spv1.3 or vulkan1.1, not '%.80s'", name);
    return strcmp(name, "vulkan1.1spv1.4") == 0 ? "spv1.4" : name;
}

void amber_read_shader(AmberReader *reader)
{
    enum { GLSL, OPENCL_C, SPIRV_ASM, SPIRV_HEX, SPIRV_BIN, HLSL };
    Scanner *scanner = reader->scanner;
    if (scan_choose(scanner, "type of shader",
                    "compute multi vertex fragment geometry tessellation_evaluation "
                    "tessellation_control ray_generation any_hit closest_hit miss intersection "
                    "callable") > 1)
        scan_lacks(scanner, "a graphics pipeline");
    const char *name = scan_word(scanner, "the shader's name");
    int format =
        scan_choose(scanner, "shader format", "GLSL OPENCL-C SPIRV-ASM SPIRV-HEX SPIRV-BIN HLSL");
    if (format == HLSL)
        scan_lacks(scanner, "a compiler for HLSL");
    const char *target_env = scan_take(scanner, "TARGET_ENV") ? scan_environment(scanner) : NULL;

    ScriptShader shader = { .code = "", .origin.line = 1 };
    if (format == SPIRV_BIN && scan_require(scanner, "FILE")) {
        GBytes *file = read_named_file(scanner, &shader.origin.file, CASE_MAX_TEXT_BYTES);
        if (file && g_bytes_get_size(file))
            shader.code = g_bytes_get_data(file, &shader.bytes);
    } else if (scan_take(scanner, "FILE")) {
        shader.code = read_text_file(scanner, &shader.origin.file);
        scan_spend(scanner, strlen(shader.code));
    } else if (scan_take(scanner, "VIRTUAL_FILE")) {
        const ScriptShader *file = amber_scan_named(reader, NAMED_FILE);
        shader = file ? *file : shader;
    } else {
        shader = read_text(scanner, "SHADER");
    }
    shader.language = format == GLSL       ? LANGUAGE_GLSL
                      : format == OPENCL_C ? LANGUAGE_OPENCL_C
                                           : LANGUAGE_SPIRV;
    shader.target_env = target_env;
    shader.bytes = shader.bytes ? shader.bytes : strlen(shader.code);
    if (format == SPIRV_HEX)
        script_decode_hex(reader->script, &shader);
    if (!shader.bytes)
        scan_refuse(scanner, "the shader is empty");
    amber_give_name(reader, NAMED_SHADER, name, script_add_shader(reader->script, shader));
}
