/* Writes a shrunk bug as a test for piglit's cl-program-tester. */
#include "harness/repro/form_writer.h"
#include "harness/repro/piglit_values.h"

#include <inttypes.h>

enum {
    MAX_VALUES = 1 << 14, /* in a buffer; piglit takes minutes to read many more */
};

static bool mentions(const char *source, const char *word)
{
    g_autofree char *pattern = g_strdup_printf("\\b(__)?%s\\b", word);
    return g_regex_match_simple(pattern, source, G_REGEX_RAW, 0);
}

static bool can_be_written(const ShrunkBug *bug, const BugLaunch *launch, GError **error)
{
    if (launch->spirv)
        return form_cannot(error,
                           "piglit's program tests are in OpenCL C, and the driver got SPIR-V");
    if (bug->launches->len > 1 && !bug->only_builds)
        return form_cannot(error, "it takes %u launches, and a piglit test has one",
                           bug->launches->len);
    for (char **option = launch->options; *option; option++) {
        if (strpbrk(*option, "#\\\n") || strstr(*option, "*/"))
            return form_cannot(error, "a config comment cannot have the option '%s'", *option);
    }
    return true;
}

/* piglit checks all of a buffer with one tolerance. Where that cannot say what is allowed, a second
 * kernel calls the first, and then looks at the one value. */
static bool can_be_wrapped(const BugLaunch *launch, GError **error)
{
    const char *obstacle = NULL;
    if (launch->groups[0] > 1 || launch->groups[1] > 1 || launch->groups[2] > 1)
        obstacle = "needs several work-groups";
    /* The result of calling a kernel that declares such memory is up to the implementation. */
    else if (mentions(launch->source, "local") || mentions(launch->source, "constant"))
        obstacle = "uses local or constant memory";
    for (unsigned i = 0; i < launch->arguments->len; i++) {
        const BugArgument *argument = bug_argument(launch, i);
        if (!argument->buffer && argument->kind != PARAM_SCALAR)
            obstacle = "takes a vector or a struct";
    }
    return !obstacle ||
           form_cannot(error,
                       "piglit's one tolerance for a whole buffer cannot say what is allowed, and "
                       "the value cannot be checked on the device, since the kernel %s",
                       obstacle);
}

static const char *checked_type(const ShrunkBug *bug)
{
    return dtype_bytes(bug->allowed.type) == 8 ? "ulong" : "uint";
}

static void append_wrapper(GString *text, const ShrunkBug *bug, const BugLaunch *launch)
{
    static const char *const bits[] = {
        [1] = "uchar", [2] = "ushort", [4] = "uint", [8] = "ulong"
    };
    g_autoptr(GString) names = g_string_new(NULL);
    unsigned output = 0;
    g_string_append(text, "__kernel void gpuconform_check(");
    for (unsigned i = 0; i < launch->arguments->len; i++) {
        const BugArgument *argument = bug_argument(launch, i);
        if (argument->buffer)
            g_string_append_printf(text, "__global void *arg%u, ", i);
        else
            g_string_append_printf(text, "%s arg%u, ", piglit_form_type(argument->value->type), i);
        g_string_append_printf(names, "%sarg%u", i ? ", " : "", i);
        output = argument->buffer == bug->output ? i : output;
    }
    g_autofree char *condition = piglit_allowed_condition(&bug->allowed);
    const char *type = checked_type(bug);
    g_string_append_printf(text,
                           "__global %s *checked) {\n"
                           "    %s(%s);\n"
                           "    barrier(CLK_GLOBAL_MEM_FENCE);\n"
                           "    %s bits = ((volatile __global %s *)arg%u)[%zu];\n"
                           "    if (get_local_id(0) + get_local_id(1) + get_local_id(2) == 0) "
                           "*checked = %s ? 0x%" PRIx64 " : bits;\n"
                           "}\n",
                           type, launch->entry, names->str, type,
                           bits[dtype_bytes(bug->allowed.type)], output, bug->index, condition,
                           bug->exact);
}

static void append_words(GString *text, const char *key, GStrv words)
{
    g_autofree char *joined = g_strjoinv(" ", words);
    if (*joined)
        g_string_append_printf(text, "%s: %s\n", key, joined);
}

static void append_config(GString *text, const ShrunkBug *bug, const BugLaunch *launch)
{
    g_string_append(text, "/*!\n");
    for (char **line = bug->summary; *line; line++)
        g_string_append_printf(text, "# %s\n", *line);
    g_string_append(text, "[config]\n");
    append_words(text, "build_options", launch->options);
    append_words(text, "require_device_extensions", launch->extensions);
    /* Otherwise piglit would ask for a newer OpenCL C than a compiler takes by default. */
    if (!strstr(text->str, "-cl-std"))
        g_string_append(text, "clc_version_max: 12\n");
}

static bool append_argument(GString *text, const BugLaunch *launch, unsigned index, GError **error)
{
    const BugArgument *argument = bug_argument(launch, index);
    g_string_append_printf(text, "arg_in: %u ", index);
    if (argument->buffer) {
        for (unsigned i = 0; i < index; i++) {
            if (bug_argument(launch, i)->buffer == argument->buffer)
                return form_cannot(error, "piglit cannot pass one buffer twice");
        }
        if (argument->buffer->initial->count > MAX_VALUES)
            return form_cannot(error, "it needs a buffer of more than %d values", MAX_VALUES);
        piglit_append_input(text, argument->buffer->initial);
    } else if (argument->kind == PARAM_SCALAR) {
        piglit_append_scalar(text, argument->value->type, array_get(argument->value, 0));
    } else if (argument->kind == PARAM_SHARED) {
        size_t bytes = (size_t)1 << g_bit_storage(MAX(argument->shared_bytes, 8) - 1);
        if (!piglit_append_sized(text, NULL, bytes))
            return form_cannot(error, "piglit gives a __local argument at most 128 bytes");
    } else if (!piglit_append_sized(text, argument->value->data, array_bytes(argument->value))) {
        return form_cannot(error, "piglit has no type of %zu bytes for the argument '%s'",
                           array_bytes(argument->value), argument->name);
    }
    g_string_append_c(text, '\n');
    return true;
}

static bool append_test(GString *text, const ShrunkBug *bug, const BugLaunch *launch,
                        const char *expectation, GError **error)
{
    bool is_wrapped = bug->output && !expectation;
    const uint32_t *group = launch->group, *groups = launch->groups;
    g_string_append_printf(text, "[test]\nname: repro\nkernel_name: %s\n",
                           is_wrapped ? "gpuconform_check" : launch->entry);
    if (launch->dimensions > 1)
        g_string_append_printf(text, "dimensions: %u\n", launch->dimensions);
    g_string_append_printf(
        text, "global_size: %" PRIu64 " %" PRIu64 " %" PRIu64 "\nlocal_size: %u %u %u\n",
        (uint64_t)group[0] * groups[0], (uint64_t)group[1] * groups[1],
        (uint64_t)group[2] * groups[2], group[0], group[1], group[2]);
    bool is_passed = false;
    for (unsigned i = 0; i < launch->arguments->len; i++) {
        if (!append_argument(text, launch, i, error))
            return false;
        bool is_output = bug->output && bug_argument(launch, i)->buffer == bug->output;
        if (is_output && expectation)
            g_string_append_printf(text, "arg_out: %u %s\n", i, expectation);
        is_passed |= is_output;
    }
    if (is_wrapped)
        g_string_append_printf(text,
                               "arg_out: %u buffer %s[1] 0x%" PRIx64
                               "  # gpuconform_check gives these bits for any allowed value.\n",
                               launch->arguments->len, checked_type(bug), bug->exact);
    return is_passed || !bug->output ||
           form_cannot(error, "the wrong value is in a buffer that the kernel is not given");
}

static char *without(char *text, const char *pattern)
{
    g_autofree char *given = text;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(regex, given, -1, 0, "", 0, NULL);
}

static void append_source(GString *text, const BugLaunch *launch)
{
    /* piglit takes the config to run to the last comment that closes as a config comment does. */
    g_autofree char *source =
        without(g_strdup(launch->source), "^#line .*\\n|/\\*!\\s*!\\*/|!(?=\\*/)");
    /* Printed code loses its empty lines, and the breaks in its long ones. */
    if (!launch->is_native)
        source = without(source, "^\\n|(?<=\\()\\n +|(?<=[,+])\\n +(?= )");
    g_string_append_printf(text, "%s\n", g_strstrip(source));
}

bool write_piglit(const ShrunkBug *bug, GString *text, GHashTable *files G_GNUC_UNUSED,
                  GError **error)
{
    const BugLaunch *launch = bug_launch(bug, bug->launches->len - 1);
    if (!can_be_written(bug, launch, error))
        return false;
    g_autofree char *expectation = bug->output ? piglit_expectation(bug) : NULL;
    bool is_wrapped = bug->output && !expectation;
    append_config(text, bug, launch);
    if ((is_wrapped && !can_be_wrapped(launch, error)) ||
        (!bug->only_builds && !append_test(text, bug, launch, expectation, error)))
        return false;
    g_string_append(text, "!*/\n");
    append_source(text, launch);
    if (is_wrapped)
        append_wrapper(text, bug, launch);
    return true;
}
