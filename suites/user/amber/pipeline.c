#include "suites/user/amber/pipeline.h"

typedef void PipelineCommand(AmberReader *reader, ScriptPipeline *pipeline);

static void read_attach(AmberReader *reader, ScriptPipeline *pipeline)
{
    Scanner *scanner = reader->scanner;
    pipeline->shader = amber_scan_named(reader, NAMED_SHADER);
    if (scan_take(scanner, "TYPE"))
        scan_require(scanner, "compute");
    pipeline->entry =
        scan_take(scanner, "ENTRY_POINT") ? scan_word(scanner, "the entry point") : "main";
    g_array_set_size(pipeline->constants, 0);
    while (pipeline->constants->len < CASE_MAX_KEYS && scan_take(scanner, "SPECIALIZE")) {
        ScriptConstant constant = { scan_count(scanner, "the constant's id", 0, UINT32_MAX) };
        scan_require(scanner, "AS");
        bool is_float = scan_choose(scanner, "type of constant", "float int32 uint32") == 0;
        constant.bits = (uint32_t)scan_value(scanner, is_float ? DTYPE_F32 : DTYPE_U32);
        g_array_append_val(pipeline->constants, constant);
    }
}

static ScriptBinding scan_argument(Scanner *scanner)
{
    ScriptBinding argument = { .is_argument = true };
    if (scan_choose(scanner, "way to name an argument", "ARG_NAME ARG_NUMBER") == 0)
        argument.name = scan_word(scanner, "the argument's name");
    else
        argument.binding = scan_count(scanner, "the argument's number", 0, CASE_MAX_KEYS - 1);
    return argument;
}

/* A dynamic offset is added to the descriptor's own. */
static void read_ranges(Scanner *scanner, GArray *elements)
{
    while (scan_has_word(scanner)) {
        bool is_range =
            scan_choose(scanner, "option", "DESCRIPTOR_RANGE DESCRIPTOR_OFFSET OFFSET") == 0;
        for (unsigned i = 0; i < elements->len; i++) {
            ScriptBinding *element = &g_array_index(elements, ScriptBinding, i);
            if (!is_range)
                element->offset += scan_count(scanner, "an offset", 0, CASE_MAX_ARRAY_BYTES);
            else if (!scan_take(scanner, "-1"))
                element->range = scan_count(scanner, "a range", 1, CASE_MAX_ARRAY_BYTES);
        }
    }
}

typedef enum { USE_BYTES, USE_TEXELS, USE_IMAGE } BufferUse;

static ImageKind view_for(Scanner *scanner, const ScriptBuffer *buffer, BufferUse use)
{
    if (use == USE_BYTES)
        return IMAGE_NONE;
    if (buffer->type.columns > 1 || buffer->type.layout.padding)
        scan_lacks(scanner, "texels with padding or matrices");
    if (use == USE_IMAGE && !buffer->dimensions)
        scan_refuse(scanner, "'%.80s' has no WIDTH, so it cannot be an image", buffer->name);
    return use == USE_TEXELS ? IMAGE_TEXELS : IMAGE_1D + buffer->dimensions - 1;
}

static void read_descriptors(AmberReader *reader, ScriptPipeline *pipeline, GArray *elements,
                             BufferUse use)
{
    Scanner *scanner = reader->scanner;
    scan_require(scanner, "DESCRIPTOR_SET");
    unsigned set = scan_count(scanner, "the set", 0, CASE_MAX_SET);
    scan_require(scanner, "BINDING");
    unsigned binding = scan_count(scanner, "the binding", 0, CASE_MAX_BINDING);
    if (use == USE_BYTES)
        read_ranges(scanner, elements);
    else if (scan_take(scanner, "BASE_MIP_LEVEL"))
        scan_count(scanner, "the level", 0, 0);
    for (unsigned i = 0; i < elements->len && scan_goes_on(scanner); i++) {
        const ScriptBinding *given = &g_array_index(elements, ScriptBinding, i);
        const ScriptBuffer *buffer = given->buffer;
        g_assert(buffer);
        if (given->offset + MAX(given->range, 1) > buffer->size)
            scan_refuse(scanner, "the binding reaches past the %zu bytes of '%.80s'", buffer->size,
                        buffer->name);
        script_bind(reader->script, pipeline,
                    (ScriptBinding){ 0, given->buffer, set, binding, i, given->offset, given->range,
                                     view_for(scanner, buffer, use) });
    }
}

static void read_bind(AmberReader *reader, ScriptPipeline *pipeline)
{
    enum { FIRST_OF_TEXELS = 4, FIRST_OF_IMAGES = 6, PUSH_CONSTANT = 8 };
    Scanner *scanner = reader->scanner;
    int what = scan_choose(scanner, "thing to bind", "BUFFER BUFFER_ARRAY");
    g_autoptr(GArray) elements = g_array_new(false, false, sizeof(ScriptBinding));
    bool has_kind;
    do {
        g_array_append_vals(
            elements, &(ScriptBinding){ .buffer = amber_scan_named(reader, NAMED_BUFFER) }, 1);
        has_kind = scan_take(scanner, "AS");
    } while (what == 1 && !has_kind && scan_goes_on(scanner));
    int kind = has_kind ? scan_choose(scanner, "kind of binding",
                                      "storage uniform storage_dynamic uniform_dynamic "
                                      "storage_texel_buffer uniform_texel_buffer storage_image "
                                      "sampled_image push_constant color depth_stencil resolve")
                        : 0;
    ScriptBuffer *first = g_array_index(elements, ScriptBinding, 0).buffer;
    BufferUse use = kind >= FIRST_OF_IMAGES   ? USE_IMAGE
                    : kind >= FIRST_OF_TEXELS ? USE_TEXELS
                                              : USE_BYTES;
    if (kind > PUSH_CONSTANT) {
        scan_lacks(scanner, "a framebuffer");
    } else if (kind == PUSH_CONSTANT) {
        pipeline->push_buffer = first;
    } else if (first && scan_take(scanner, "KERNEL")) {
        ScriptBinding argument = scan_argument(scanner);
        argument.buffer = first;
        argument.view = view_for(scanner, first, !has_kind && first->dimensions ? USE_IMAGE : use);
        script_bind(reader->script, pipeline, argument);
    } else if (has_kind || scan_require(scanner, "AS")) {
        read_descriptors(reader, pipeline, elements, use);
    }
}

static void read_scalar(AmberReader *reader, ScriptPipeline *pipeline)
{
    Scanner *scanner = reader->scanner;
    scan_require(scanner, "KERNEL");
    ScriptBinding argument = scan_argument(scanner);
    scan_require(scanner, "AS");
    DataType type = scan_amber_type(scanner);
    if (element_values(type) > 1)
        scan_refuse(scanner, "SET takes no vectors or matrices");
    /* No buffer can have a name with a blank. */
    g_autofree char *name = g_strdup_printf("scalar %u", reader->script->buffers->len);
    argument.is_scalar = true;
    argument.buffer = script_add_buffer(reader->script, name, type);
    argument.buffer->size = dtype_bytes(type.layout.type);
    argument.buffer->fill = scan_value(scanner, type.layout.type);
    script_bind(reader->script, pipeline, argument);
}

/* The options that are left out tell clspv how to translate a kernel for Vulkan. */
static void read_options(AmberReader *reader, ScriptPipeline *pipeline)
{
    unsigned line = reader->scanner->line;
    amber_scan_named(reader, NAMED_SHADER);
    g_ptr_array_set_size(pipeline->options, 0);
    while (scan_more_in(reader->scanner, "COMPILE_OPTIONS", line)) {
        const char *option = scan_word(reader->scanner, "an option");
        if (pipeline->options->len == CASE_MAX_KEYS)
            scan_refuse(reader->scanner, "more than the limit of %d options", CASE_MAX_KEYS);
        if (g_str_has_prefix(option, "-D") || g_str_has_prefix(option, "-cl-"))
            g_ptr_array_add(pipeline->options, (char *)option);
    }
}

static bool scan_switch(Scanner *scanner)
{
    return scan_choose(scanner, "setting", "on off") == 0;
}

static void read_subgroup(AmberReader *reader, ScriptPipeline *pipeline)
{
    Scanner *scanner = reader->scanner;
    unsigned line = scanner->line;
    amber_scan_named(reader, NAMED_SHADER);
    while (scan_more_in(scanner, "SUBGROUP", line)) {
        int which = scan_choose(scanner, "option", "FULLY_POPULATED VARYING_SIZE REQUIRED_SIZE");
        if (which == 0)
            pipeline->full_subgroups = scan_switch(scanner);
        else if (which == 1 && scan_switch(scanner))
            scan_lacks(scanner, "subgroups of varying size");
        else if (which == 2 && (scan_take(scanner, "MIN") || scan_take(scanner, "MAX")))
            scan_lacks(scanner, "the least or the greatest size of subgroup");
        else if (which == 2)
            pipeline->subgroup_size = scan_count(scanner, "the size", 1, 128);
        if (pipeline->subgroup_size & (pipeline->subgroup_size - 1))
            scan_refuse(scanner, "the size must be a power of two");
    }
    if (pipeline->subgroup_size && !pipeline->full_subgroups)
        scan_lacks(scanner, "a size of subgroup without FULLY_POPULATED");
}

static void read_optimization(AmberReader *reader, ScriptPipeline *pipeline G_GNUC_UNUSED)
{
    scan_lacks(reader->scanner, "passes of spirv-opt");
}

static void read_body(AmberReader *reader, const char *name, const ScriptPipeline *parent)
{
    static PipelineCommand *const commands[] = { read_attach,  read_bind,     read_scalar,
                                                 read_options, read_subgroup, read_optimization };
    Scanner *scanner = reader->scanner;
    unsigned line = scanner->line;
    ScriptPipeline *pipeline = script_add_pipeline(reader->script, parent);
    amber_give_name(reader, NAMED_PIPELINE, name, pipeline);
    while (scan_end(scanner) && scan_more_in(scanner, "PIPELINE", line)) {
        int which = scan_choose(scanner, "command of a compute pipeline",
                                "ATTACH BIND SET COMPILE_OPTIONS SUBGROUP SHADER_OPTIMIZATION");
        if (which >= 0)
            commands[which](reader, pipeline);
    }
    if (!pipeline->shader)
        scan_refuse(scanner, "the pipeline has no shader; ATTACH one");
}

void amber_read_pipeline(AmberReader *reader)
{
    if (scan_choose(reader->scanner, "type of pipeline", "compute graphics ray_tracing") > 0)
        scan_lacks(reader->scanner, "a graphics pipeline");
    read_body(reader, scan_word(reader->scanner, "the pipeline's name"), NULL);
}

void amber_read_derived_pipeline(AmberReader *reader)
{
    const char *name = scan_word(reader->scanner, "the pipeline's name");
    scan_require(reader->scanner, "FROM");
    read_body(reader, name, amber_scan_named(reader, NAMED_PIPELINE));
}
