/* Writes a bug as a case file. Its kernel is native, since the allowed values are one API's. */
#include "base/value_text.h"
#include "harness/repro/form_writer.h"
#include "suites/user/npy.h"

#include <inttypes.h>

enum { MOST_LISTED = 32, LINE_WIDTH = 100 };

typedef struct {
    const ShrunkBug *bug;
    GHashTable *files;
    Dtype type; /* the case's */
    GString *inputs, *scalars, *outputs, *scratch, *shared, *kernels;
    GPtrArray *required;
} CaseForm;

/* JSON's strings are YAML's too. */
static void append_word(GString *text, const char *word)
{
    g_autoptr(json_t) string = text_json(word);
    g_autofree char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    g_string_append(
        text, g_regex_match_simple("^-?\\w[\\w.=-]*\\z", word, G_REGEX_RAW, 0) ? word : quoted);
}

static void append_words(GString *text, const char *const *words)
{
    for (const char *const *word = words; *word; word++)
        append_word(g_string_append(text, word == words ? "[" : ", "), *word);
    g_string_append(text, "]\n");
}

static void append_value(GString *text, Dtype type, uint64_t bits)
{
    g_autofree char *value = dtype_is_nan(type, bits) ? g_strdup_printf("bits:0x%" PRIx64, bits)
                                                      : value_format_decimal(type, bits);
    g_string_append(text, value);
}

static bool is_uniform(const Array *array)
{
    size_t width = dtype_bytes(array->type);
    return memcmp(array->data, (const char *)array->data + width, array_bytes(array) - width) == 0;
}

/* Appends the key that gives an array's values. A long array becomes a file. */
static void append_array(const CaseForm *form, GString *text, const char *name, const Array *array)
{
    if (array->count > 4 && is_uniform(array)) {
        append_value(g_string_append(text, "fill: "), array->type, array_get(array, 0));
        g_string_append_printf(text, ", count: %zu", array->count);
    } else if (array->count > MOST_LISTED) {
        char *file = g_strconcat("repro-", name, ".npy", NULL);
        g_string_append_printf(text, "file: %s", file);
        g_hash_table_insert(form->files, file, npy_format(array->type, &array->shape, array->data));
    } else {
        g_string_append(text, "values: [");
        for (size_t i = 0; i < array->count; i++) {
            const char *line = strrchr(text->str, '\n');
            bool is_full = strlen(line ? line : text->str) > LINE_WIDTH - 24;
            append_value(g_string_append(text, !i        ? ""
                                               : is_full ? ",\n      "
                                                         : ", "),
                         array->type, array_get(array, i));
        }
        g_string_append_c(text, ']');
    }
}

static void append_type(const CaseForm *form, GString *text, const char *start, Dtype type)
{
    if (type != form->type)
        g_string_append_printf(text, "%sdtype: %s", start, dtypes[type].name);
}

static void add_array(const CaseForm *form, GString *section, const char *name, const Array *array)
{
    g_string_append_printf(section, "  %s: {", name);
    append_array(form, section, name, array);
    append_type(form, section, ", ", array->type);
    g_string_append(section, "}\n");
}

static void append_allowed(GString *text, const ValueSet *set)
{
    for (unsigned i = 0; i < set->runs->len; i++) {
        ValueRun run = g_array_index(set->runs, ValueRun, i);
        bool is_range = run.least != run.greatest;
        g_string_append_printf(text, "%s%s", i ? ", " : "", is_range ? "[" : "");
        append_value(text, set->type, run.least);
        if (is_range)
            append_value(g_string_append(text, ", "), set->type, run.greatest);
        g_string_append(text, is_range ? "]" : "");
    }
    g_string_append(text, !set->has_nan ? "" : set->runs->len ? ", nan" : "nan");
}

static void add_output(const CaseForm *form)
{
    const ShrunkBug *bug = form->bug;
    GString *text = form->outputs;
    g_string_append_printf(text, "  %s:", bug->output->name);
    append_type(form, text, "\n    ", bug->output->initial->type);
    append_array(form, g_string_append(text, "\n    initial: {"), bug->output->name,
                 bug->output->initial);
    if (bug->expected) {
        g_autofree char *name = g_strconcat(bug->output->name, "_expected", NULL);
        append_array(form, g_string_append(text, "}\n    expect: {"), name, bug->expected);
        g_string_append(text, "}\n");
    } else {
        g_string_append_printf(text, "}\n    allowed: {%zu: [", bug->index);
        append_allowed(text, &bug->allowed);
        g_string_append(text, "]}\n");
    }
}

/* A kernel may only store a type that the device has no arithmetic for. */
static bool device_has(const CaseForm *form, Dtype type)
{
    return !json_object_get(form->bug->spec->device->lacks, dtypes[type].name);
}

/* Whether a shader's values lie one after another, as a case file places its scalars. */
static bool has_plain_block(const BugLaunch *launch)
{
    size_t bytes = 0;
    for (unsigned i = 0; i < launch->arguments->len; i++) {
        const BugArgument *argument = bug_argument(launch, i);
        if (argument->value &&
            (argument->kind != PARAM_SCALAR || array_bytes(argument->value) != 4))
            return false;
        bytes += argument->value ? 4 : 0;
    }
    return bytes == g_bytes_get_size(launch->block);
}

static void append_argument(const CaseForm *form, GString *list, const BugArgument *argument)
{
    const Array *value = argument->value;
    if (argument->buffer) {
        g_string_append_printf(
            list,
            device_has(form, argument->buffer->initial->type) ? "%s" : "{array: %s, untyped: true}",
            argument->buffer->name);
    } else if (!value) {
        g_string_append_printf(form->shared, "  %s: {count: %zu, dtype: u32}\n", argument->name,
                               (argument->shared_bytes + 3) / 4);
        g_string_append(list, argument->name);
    } else if (argument->kind == PARAM_SCALAR) {
        g_string_append_printf(form->scalars, "  %s: {value: ", argument->name);
        append_value(form->scalars, value->type, array_get(value, 0));
        append_type(form, form->scalars, ", ", value->type);
        g_string_append(form->scalars, "}\n");
        g_string_append(list, argument->name);
    } else {
        add_array(form, form->inputs, argument->name, value);
        g_string_append_printf(list, "{bytes: %s}", argument->name);
    }
}

/* `suffix` tells this launch's names from those of the others. */
static void append_arguments(const CaseForm *form, GString *text, const BugLaunch *launch,
                             const char *suffix)
{
    bool is_shader = language_is_vulkans(launch->language), counts_up = true;
    bool takes_block = is_shader && !has_plain_block(launch);
    g_autoptr(GString) list = g_string_new(NULL), bindings = g_string_new(NULL);
    unsigned bound = 0;
    for (unsigned i = 0; i < launch->arguments->len; i++) {
        const BugArgument *argument = bug_argument(launch, i);
        if (!takes_block || argument->buffer)
            append_argument(form, g_string_append(list, list->len ? ", " : ""), argument);
        if (argument->buffer) {
            g_string_append_printf(bindings, "%s%u", bound ? ", " : "", argument->binding);
            counts_up &= argument->binding == bound++;
        }
    }
    if (takes_block) {
        g_autofree char *name = g_strconcat("block", suffix, NULL);
        const Array words = array_wrap(DTYPE_U32, g_bytes_get_size(launch->block) / 4,
                                       g_bytes_get_data(launch->block, NULL));
        add_array(form, form->inputs, name, &words);
        g_string_append_printf(list, "%s{bytes: %s}", list->len ? ", " : "", name);
    }
    g_string_append_printf(text, "    arguments: [%s]\n", list->str);
    if (is_shader && launch->is_uniform) {
        g_string_append(text, "    passing: uniform\n");
        g_string_append_printf(bindings, "%s%u", bound ? ", " : "", launch->uniform_binding);
        counts_up &= launch->uniform_binding == bound;
    }
    if (is_shader && !counts_up)
        g_string_append_printf(text, "    bindings: [%s]\n", bindings->str);
}

static void append_axes(GString *text, const char *key, const uint32_t axes[3], unsigned count)
{
    g_string_append_printf(text, "%s: %s%u", key, count > 1 ? "[" : "", axes[0]);
    for (unsigned axis = 1; axis < count; axis++)
        g_string_append_printf(text, ", %u", axes[axis]);
    g_string_append(text, count > 1 ? "]" : "");
}

static void append_indented(GString *text, const char *lines, const char *first, const char *rest)
{
    g_auto(GStrv) each = g_strsplit(lines, "\n", -1);
    for (char **line = each; *line && (line[1] || **line); line++)
        g_string_append_printf(text, "%s%s\n", line == each ? first : **line ? rest : "", *line);
}

static void append_code(const CaseForm *form, GString *text, const BugLaunch *launch,
                        const char *suffix)
{
    g_autofree char *source = g_strstrip(g_strdup(launch->source));
    g_autofree char *stem = g_strconcat("kernel", suffix, NULL);
    /* YAML holds no control characters. */
    if (!launch->spirv && g_regex_match_simple("^[\\t\\n -~]*$", source, G_REGEX_RAW, 0)) {
        append_indented(g_string_append(text, "    source: |\n"), source, "      ", "      ");
        return;
    }
    g_autofree char *name = g_strconcat(stem, ".", repro_code_suffix(launch->language), NULL);
    g_autofree char *module = g_strconcat(stem, ".spv", NULL);
    if (*source)
        form_add_file(form->files, name, launch->source, -1);
    if (launch->spirv)
        g_hash_table_insert(form->files, g_strdup(module), g_bytes_ref(launch->spirv));
    g_string_append_printf(text, "    file: %s%s%s\n", launch->spirv ? module : name,
                           launch->spirv && *source ? " # its readable form is " : "",
                           launch->spirv && *source ? name : "");
}

static void require(const CaseForm *form, const char *name)
{
    if (!g_ptr_array_find_with_equal_func(form->required, name, g_str_equal, NULL))
        g_ptr_array_add(form->required, g_strdup(name));
}

static void add_requirements(const CaseForm *form, const BugLaunch *launch)
{
    bool is_shader = language_is_vulkans(launch->language);
    for (char **name = launch->extensions; launch->language == LANGUAGE_OPENCL_C && *name; name++)
        require(form, *name);
    for (char **option = launch->options; *option; option++) {
        g_autofree char *version =
            g_str_has_prefix(*option, "-cl-std=CL")
                ? g_strconcat("OpenCL C ", *option + strlen("-cl-std=CL"), NULL)
                : NULL;
        if (version && g_ascii_isdigit(version[strlen("OpenCL C ")]))
            require(form, version);
    }
    if (is_shader && launch->has_signed_remainder)
        require(form, feature_names[FEATURE_SIGNED_REMAINDER]);
    if (is_shader && launch->is_unoptimized)
        require(form, feature_names[FEATURE_UNOPTIMIZED]);
}

static void add_launch(const CaseForm *form, unsigned index)
{
    static const char *const keys[LANGUAGE_COUNT] = {
        [LANGUAGE_OPENCL_C] = "opencl",
        [LANGUAGE_CUDA] = "cuda",
        [LANGUAGE_HIP] = "hip",
        [LANGUAGE_PTX] = "ptx",
    };
    const BugLaunch *launch = bug_launch(form->bug, index);
    bool is_shader = language_is_vulkans(launch->language),
         has_steps = form->bug->launches->len > 1;
    g_autofree char *suffix = index ? g_strdup_printf("%u", index + 1) : g_strdup("");
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(
        text, "native:\n  %s:\n    entry: ", launch->spirv ? "spirv" : keys[launch->language]);
    append_word(text, launch->entry);
    append_arguments(form, g_string_append_c(text, '\n'), launch, suffix);
    if (*launch->options && !is_shader)
        append_words(g_string_append(text, "    options: "), (const char *const *)launch->options);
    append_axes(text, "    launch: {groups", launch->groups, launch->dimensions);
    if (!is_shader)
        append_axes(text, ", group_size", launch->group, launch->dimensions);
    if (launch->subgroup_size)
        g_string_append_printf(text, ", subgroup_size: %u", launch->subgroup_size);
    append_code(form, g_string_append(text, "}\n"), launch, suffix);
    append_indented(form->kernels, text->str, has_steps ? "  - " : "", has_steps ? "    " : "");
    add_requirements(form, launch);
}

static void append_section(GString *text, const char *key, const GString *section)
{
    if (section->len)
        g_string_append_printf(text, "%s:\n%s", key, section->str);
}

bool write_case(const ShrunkBug *bug, GString *text, GHashTable *files,
                GError **error G_GNUC_UNUSED)
{
    g_autoptr(GString) inputs = g_string_new(NULL), scalars = g_string_new(NULL),
                       outputs = g_string_new(NULL), scratch = g_string_new(NULL),
                       shared = g_string_new(NULL), kernels = g_string_new(NULL);
    g_autoptr(GPtrArray) required = g_ptr_array_new_with_free_func(g_free);
    CaseForm form = { bug,     files,   DTYPE_U32, inputs,  scalars,
                      outputs, scratch, shared,    kernels, required };
    if (bug->output && device_has(&form, bug->output->initial->type))
        form.type = bug->output->initial->type;
    for (unsigned i = 0; i < bug->buffers->len; i++) {
        const BugBuffer *buffer = bug->buffers->pdata[i];
        if (bug->output && buffer == bug->output)
            add_output(&form);
        else
            add_array(&form, buffer->is_output ? scratch : inputs, buffer->name, buffer->initial);
    }
    for (unsigned i = 0; i < bug->launches->len; i++)
        add_launch(&form, i);

    for (char **line = bug->summary; *line; line++)
        g_string_append_printf(text, "# %s\n", *line);
    g_string_append_printf(text, "name: repro\ndtype: %s\n", dtypes[form.type].name);
    g_ptr_array_add(required, NULL);
    if (required->pdata[0])
        append_words(g_string_append(text, "requires: "), (const char *const *)required->pdata);
    append_section(text, "inputs", inputs);
    append_section(text, "scalars", scalars);
    append_section(text, "scratch", scratch);
    append_section(text, "shared", shared);
    append_section(text, "outputs", outputs);
    if (!bug->output)
        g_string_append_printf(text, "passes_if: %s\n", bug->only_builds ? "built" : "finished");
    g_string_append_printf(text, "%s%s", bug->launches->len > 1 ? "steps:\n" : "", kernels->str);
    return true;
}
