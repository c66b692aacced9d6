#include "suites/user/amber/amber.h"

#include "suites/user/amber/launch.h"

/* These are looked for first, since they say best why a script cannot run, and since the commands
 * that go with them are not read. */
static void look_for_other_kinds(Scanner *scanner)
{
    static const struct {
        const char *pattern, *lack;
    } kinds[] = {
        { "^[ \\t]*PIPELINE[ \\t]+ray_tracing\\b", "a ray tracing pipeline" },
        { "^[ \\t]*PIPELINE[ "
          "\\t]+graphics\\b|^\\[(vertex|fragment|geometry|tessellation|indices)\\b",
          "a graphics pipeline" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds) && !scanner->lack; i++) {
        if (scan_skip_to(scanner, kinds[i].pattern))
            scan_lacks(scanner, "%s", kinds[i].lack);
    }
}

/* The writes that come before all else become what the buffers start as. */
static void fold_first_writes(Script *script)
{
    unsigned folded = 0;
    for (; folded < script->probes->len; folded++) {
        const ArrayProbe *write = &g_array_index(script->probes, ArrayProbe, folded);
        if (write->kind != PROBE_WRITE || write->after)
            break;
        ScriptBuffer *buffer = script->buffers->pdata[write->array];
        if (!buffer->start && !reader_hold(script->scanner.reader, write->line, buffer->size))
            return;
        size_t size;
        uint8_t *bytes =
            buffer->start ? g_bytes_unref_to_data(buffer->start, &size) : g_malloc0(buffer->size);
        const void *values = g_bytes_get_data(write->values, &size);
        memcpy(bytes + write->offset, values, size);
        buffer->start = g_bytes_new_take(bytes, buffer->size);
    }
    g_array_remove_range(script->probes, 0, folded);
}

static void add_arrays(Script *script, UserCase *test)
{
    uint64_t bytes = 0;
    for (unsigned i = 0; i < script->buffers->len; i++) {
        const ScriptBuffer *buffer = script->buffers->pdata[i];
        Dtype type = buffer->type.layout.type;
        size_t count = buffer->size / dtype_bytes(type);
        CaseArgument *argument = g_new(CaseArgument, 1);
        *argument = (CaseArgument){ g_strdup(buffer->name), buffer->line,
                                    ROLE_SCRATCH,           type,
                                    shape_flat(count),      { type, shape_flat(count) } };
        ArrayPart *part =
            array_spec_add_part(&argument->values, buffer->start ? PART_STORED : PART_FILL, count);
        part->stored = buffer->start ? g_bytes_ref(buffer->start) : NULL;
        part->low = buffer->fill;
        g_ptr_array_add(test->arguments, argument);
        g_ptr_array_add(test->sources, argument);
        bytes += buffer->size;
        if (bytes > CASE_MAX_TOTAL_BYTES)
            refuse(script->scanner.reader, buffer->line,
                   "the script's buffers pass the limit of %u GiB in all",
                   (unsigned)(CASE_MAX_TOTAL_BYTES >> 30));
    }
}

static void check_probes(Script *script)
{
    for (unsigned i = 0; i < script->probes->len; i++) {
        const ArrayProbe *probe = &g_array_index(script->probes, ArrayProbe, i);
        const ScriptBuffer *buffer = script->buffers->pdata[probe->array];
        const ScriptBuffer *other = script->buffers->pdata[probe->other];
        if (!probe->values && other->size != buffer->size)
            refuse(script->scanner.reader, probe->line, "a later COPY changes a buffer's size");
        if (!probe->values || probe->kind == PROBE_WRITE)
            continue;
        Dtype type = probe->layout.type;
        size_t count = g_bytes_get_size(probe->values) / dtype_bytes(probe_value_type(type));
        size_t end = probe->offset + (row_place(probe->layout, count - 1) + 1) * dtype_bytes(type);
        if (end > buffer->size)
            refuse(script->scanner.reader, probe->line,
                   "the values reach byte %zu, but '%.80s' has %zu bytes", end, buffer->name,
                   buffer->size);
    }
}

static gboolean launches_equal(const void *first, const void *second)
{
    const ScriptLaunch *a = first, *b = second;
    return a->pipeline == b->pipeline && memcmp(a->groups, b->groups, sizeof a->groups) == 0 &&
           strcmp(a->entry, b->entry) == 0 &&
           (a->push_bytes && b->push_bytes ? g_bytes_equal(a->push_bytes, b->push_bytes)
                                           : a->push_bytes == b->push_bytes);
}

/* Equal launches are one step, which is built once. */
static void add_steps(Script *script, UserCase *test)
{
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    for (unsigned i = 0, step; i < script->launches->len && scan_goes_on(&script->scanner); i++) {
        ScriptLaunch *launch = &g_array_index(script->launches, ScriptLaunch, i);
        script->scanner.line = launch->line;
        if (g_ptr_array_find_with_equal_func(distinct, launch, launches_equal, &step)) {
            g_ptr_array_add(test->sequence, test->steps->pdata[step]);
        } else if (distinct->len == CASE_MAX_STEPS) {
            scan_refuse(&script->scanner, "more than the limit of %d different launches",
                        CASE_MAX_STEPS);
        } else {
            g_ptr_array_add(distinct, launch);
            add_script_step(script, launch, test);
        }
    }
}

static bool has_expectation(const Script *script)
{
    for (unsigned i = 0; i < script->probes->len; i++) {
        if (g_array_index(script->probes, ArrayProbe, i).kind != PROBE_WRITE)
            return true;
    }
    return false;
}

static void fill_case(Script *script, UserCase *test)
{
    if (!script->launches->len && !script->probes->len && !script->shaders->len)
        scan_refuse(&script->scanner, "the script runs nothing and expects nothing");
    check_probes(script);
    fold_first_writes(script);
    add_arrays(script, test);
    add_steps(script, test);
    for (unsigned i = 0; i < script->required->len; i++)
        requirements_add(&test->required, script->required->pdata[i]);
    if (script->launches->len && !has_expectation(script))
        test->goal = GOAL_COMPLETION;
    test->probes = g_array_ref(script->probes);
}

bool read_amber_file(CaseReader *reader, const char *text, const char *name, GPtrArray *cases)
{
    g_auto(Script) script = script_new(reader);
    Scanner *scanner = &script.scanner;
    scanner->at = text;
    look_for_other_kinds(scanner);
    if (g_str_has_prefix(text + strspn(text, " \t\n"), "#!amber"))
        read_amber_script(&script);
    else
        read_vkscript(&script);

    UserCase *test = user_case_new(name, reader->path, 1, DTYPE_U8);
    if (scan_goes_on(scanner))
        fill_case(&script, test);
    if (scanner->lack)
        user_case_skip(test, scanner->lack_line, scanner->lack);
    if (reader->error)
        user_case_free(test);
    else
        g_ptr_array_add(cases, test);
    return !reader->error;
}
