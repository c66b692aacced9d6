/* Reads AmberScript's commands. */
#include "suites/user/amber/declarations.h"
#include "suites/user/amber/pipeline.h"

static void read_run(AmberReader *reader)
{
    Scanner *scanner = reader->scanner;
    scan_take(scanner, "TIMED_EXECUTION");
    const ScriptPipeline *pipeline = amber_scan_named(reader, NAMED_PIPELINE);
    const ScriptBuffer *push = pipeline ? pipeline->push_buffer : NULL;
    if (push && push->size > SCRIPT_MAX_PUSH_BYTES)
        scan_refuse(scanner, "the push constants pass the limit of %d bytes",
                    SCRIPT_MAX_PUSH_BYTES);
    if (push && push->is_bound && reader->script->launches->len)
        scan_lacks(scanner, "push constants that an earlier launch may have written");
    if (pipeline && scan_goes_on(scanner))
        script_read_launch(reader->script, pipeline, push ? script_buffer_bytes(push) : NULL);
}

static bool check_alike(Scanner *scanner, const ScriptBuffer *a, const ScriptBuffer *b)
{
    if (!a || !b)
        return false;
    if (memcmp(&a->type.layout, &b->type.layout, sizeof a->type.layout) != 0)
        return scan_refuse(scanner, "'%.80s' and '%.80s' have different types", a->name, b->name);
    return a->size == b->size || scan_refuse(scanner, "'%.80s' has %zu bytes, and '%.80s' has %zu",
                                             a->name, a->size, b->name, b->size);
}

/* A shader copies, so that a reproducer does not take a wrong result for one of its inputs. Copies
 * between the same two buffers share a pipeline, since a REPEAT may hold many. */
static const ScriptPipeline *copy_pipeline(Script *script, ScriptBuffer *from, ScriptBuffer *to)
{
    static const char code[] = "#version 450\n"
                               "layout(local_size_x = 64) in;\n"
                               "layout(binding = 0) readonly buffer From { uint from[]; };\n"
                               "layout(binding = 1) buffer To { uint to[]; };\n"
                               "void main() {\n"
                               "    for (uint i = gl_GlobalInvocationID.x; i < to.length();\n"
                               "         i += 64 * gl_NumWorkGroups.x)\n"
                               "        to[i] = from[i];\n"
                               "}\n";
    for (unsigned i = 0; i < script->pipelines->len; i++) {
        const ScriptPipeline *old = script->pipelines->pdata[i];
        const ScriptBinding *bound = (const void *)old->bindings->data;
        if (old->shader->code == code && bound[0].buffer == from && bound[1].buffer == to)
            return old;
    }
    const SourceLocation origin = { script->scanner.reader->path, script->scanner.line };
    ScriptPipeline *pipeline = script_add_pipeline(script, NULL);
    pipeline->shader =
        script_add_shader(script, (ScriptShader){ LANGUAGE_GLSL, code, strlen(code), origin });
    script_bind(script, pipeline, (ScriptBinding){ .buffer = from });
    script_bind(script, pipeline, (ScriptBinding){ .buffer = to, .binding = 1 });
    return pipeline;
}

static void read_copy(AmberReader *reader)
{
    Script *script = reader->script;
    Scanner *scanner = reader->scanner;
    ScriptBuffer *from = amber_scan_named(reader, NAMED_BUFFER);
    scan_require(scanner, "TO");
    ScriptBuffer *to = amber_scan_named(reader, NAMED_BUFFER);
    if (to && !to->is_bound && !to->dimensions && to->size != from->size) {
        to->size = from->size;
        g_clear_pointer(&to->start, g_bytes_unref);
    }
    if (!check_alike(scanner, from, to))
        return;
    if (from->size % 4 || !from->size)
        scan_lacks(scanner, "a COPY of %zu bytes, which is not one or more words", from->size);
    const ScriptLaunch launch = { scanner->line, copy_pipeline(script, from, to), "main",
                                  .groups = { MIN(from->size / 256 + 1, UINT16_MAX), 1, 1 } };
    script_add_launch(script, launch);
}

static void read_expected_buffer(AmberReader *reader, const ScriptBuffer *buffer, ArrayProbe probe)
{
    Scanner *scanner = reader->scanner;
    const ScriptBuffer *other = amber_scan_named(reader, NAMED_BUFFER);
    if (!check_alike(scanner, buffer, other))
        return;
    if (probe.kind == PROBE_RMSE && scan_require(scanner, "TOLERANCE")) {
        probe.margin = script_read_margin(reader->script);
        probe.margin.size = dtype_round(DTYPE_F32, probe.margin.size, ROUND_NEAREST_EVEN);
        if (probe.margin.is_percent)
            scan_refuse(scanner, "the tolerance of RMSE_BUFFER cannot be in percent");
    }
    if (probe.kind == PROBE_SAME_BITS)
        probe.layout.padding = 0;
    /* Scripts name the result first or second. */
    bool is_swapped = other->is_bound && !buffer->is_bound;
    probe.array = (is_swapped ? other : buffer)->index;
    probe.other = (is_swapped ? buffer : other)->index;
    if (buffer->size)
        script_add_probe(reader->script, probe);
}

static void read_expect(AmberReader *reader)
{
    Scanner *scanner = reader->scanner;
    const ScriptBuffer *buffer = amber_scan_named(reader, NAMED_BUFFER);
    int form =
        scan_choose(scanner, "comparison", "IDX EQ_BUFFER RMSE_BUFFER EQ_HISTOGRAM_EMD_BUFFER");
    if (form == 3)
        scan_lacks(scanner, "a comparison of histograms");
    if (!buffer || !scan_goes_on(scanner))
        return;
    ArrayProbe probe = { .line = scanner->line,
                         .array = buffer->index,
                         .layout = buffer->type.layout };
    if (form > 0) {
        probe.kind = form == 1 ? PROBE_SAME_BITS : PROBE_RMSE;
        read_expected_buffer(reader, buffer, probe);
        return;
    }
    probe.offset = scan_count(scanner, "the offset in bytes", 0, CASE_MAX_ARRAY_BYTES);
    if (scan_has_number(scanner))
        scan_lacks(scanner, "a comparison of pixels");
    if (probe.offset % element_bytes(buffer->type))
        scan_refuse(scanner, "IDX counts bytes, and must be a multiple of %zu",
                    element_bytes(buffer->type));
    bool has_margin = scan_take(scanner, "TOLERANCE");
    probe.margin = has_margin ? script_read_margin(reader->script) : DEFAULT_MARGIN;
    probe.kind = scan_choose(scanner, "comparison", "EQ NE LT LE GT GE");
    if (has_margin && probe.kind != PROBE_EQUAL)
        scan_refuse(scanner, "only EQ takes a TOLERANCE");
    probe.kind = has_margin ? PROBE_NEAR : probe.kind;
    script_read_probe(reader->script, probe);
}

#define REPEATABLE "RUN EXPECT COPY"

static void read_command(AmberReader *reader, const char *what, const char *words);

/* The commands are read again for each round, which counts them against the limits. */
static void read_repeat(AmberReader *reader)
{
    Scanner *scanner = reader->scanner;
    uint32_t rounds = scan_count(scanner, "the count", 1, UINT32_MAX);
    const Scanner start = *scanner;
    while (rounds-- && scan_goes_on(scanner)) {
        scanner->at = start.at;
        scanner->line = start.line;
        while (scan_end(scanner) && scan_more_in(scanner, "REPEAT", start.line))
            read_command(reader, "command in a REPEAT", REPEATABLE);
    }
}

static void read_requirement(AmberReader *reader)
{
    script_require(reader->script, scan_word(reader->scanner, "the requirement"));
}

/* The run's own timeout takes the place of the script's. */
static void read_setting(AmberReader *reader)
{
    scan_require(reader->scanner, "ENGINE_DATA");
    scan_require(reader->scanner, "fence_timeout_ms");
    scan_count(reader->scanner, "the timeout", 0, UINT32_MAX);
}

/* `words` are the first ones of COMMANDS. */
static void read_command(AmberReader *reader, const char *what, const char *words)
{
#define COMMANDS                                                                                   \
    REPEATABLE                                                                                     \
    " REPEAT BUFFER IMAGE SHADER VIRTUAL_FILE PIPELINE DERIVE_PIPELINE SET DEVICE_FEATURE "        \
    "DEVICE_PROPERTY DEVICE_EXTENSION INSTANCE_EXTENSION SAMPLER STRUCT "                          \
    "ACCELERATION_STRUCTURE"
    static void (*const commands[])(AmberReader *) = {
        read_run,
        read_expect,
        read_copy,
        read_repeat,
        amber_read_buffer,
        amber_read_image,
        amber_read_shader,
        amber_read_virtual_file,
        amber_read_pipeline,
        amber_read_derived_pipeline,
        read_setting,
        read_requirement,
        read_requirement,
        read_requirement,
        read_requirement,
    };
    static const char *const lacks[] = { "a sampler", "a STRUCT", "an acceleration structure" };
    if (*reader->scanner->at == '{')
        scan_lacks(reader->scanner, "a generator that fills in a template");
    int which = scan_choose(reader->scanner, what, words);
    if (which >= (int)G_N_ELEMENTS(commands))
        scan_lacks(reader->scanner, "%s", lacks[which - G_N_ELEMENTS(commands)]);
    else if (which >= 0)
        commands[which](reader);
}

void read_amber_script(Script *script)
{
    AmberReader reader = { script, &script->scanner };
    for (NamedKind kind = 0; kind < NAMED_COUNT; kind++)
        reader.names[kind] = g_hash_table_new(g_str_hash, g_str_equal);
    while (scan_end(reader.scanner) && scan_more(reader.scanner))
        read_command(&reader, "command", COMMANDS);
    for (NamedKind kind = 0; kind < NAMED_COUNT; kind++)
        g_hash_table_unref(reader.names[kind]);
}
