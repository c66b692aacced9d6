/* Writes a bug as AmberScript. */
#include "backends/vulkan/features.h"
#include "harness/repro/amber_shader.h"
#include "harness/repro/amber_values.h"
#include "harness/repro/form_writer.h"

enum { MOST_LINES_WITH_GLSL = 40 };

/* The features that Amber can enable, by the group that it puts before their names. */
static const struct {
    const char *group, *pattern;
} feature_groups[] = {
    { "", "^shader(Float64|Int64|Int16|\\w+ArrayDynamicIndexing)$" },
    { "Float16Int8Features.", "^shader(Float16|Int8)$" },
    { "Storage8BitFeatures.", "8BitAccess$|^storagePushConstant8$" },
    { "Storage16BitFeatures.", "16BitAccess$|^storagePushConstant16$" },
    { "VariablePointerFeatures.", "^variablePointers" },
    { "VulkanMemoryModelFeatures.", "^vulkanMemoryModel(DeviceScope)?$" },
    { "SubgroupSizeControl.", "^(subgroupSizeControl|computeFullSubgroups)$" },
    { "ShaderSubgroupExtendedTypesFeatures.", "^shaderSubgroupExtendedTypes$" },
    { "ZeroInitializeWorkgroupMemoryFeatures.", "^shaderZeroInitializeWorkgroupMemory$" },
    { "CooperativeMatrixFeaturesKHR.", "^cooperativeMatrix$" },
};

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

G_GNUC_PRINTF(2, 3) static void add_line_once(GString *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!strstr(text->str, line))
        g_string_append(text, line);
}

static void require_feature(GString *text, const char *name)
{
    for (const FeatureSet *set = vulkan_feature_sets;
         set < vulkan_feature_sets + vulkan_feature_set_count; set++) {
        for (size_t k = 0; set->extension && k < MAX_FEATURES; k++) {
            if (g_strcmp0(set->features[k], name) == 0)
                add_line_once(text, "DEVICE_EXTENSION %s\n", set->extension);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(feature_groups); i++) {
        if (matches(feature_groups[i].pattern, name)) {
            add_line_once(text, "DEVICE_FEATURE %s%s\n", feature_groups[i].group, name);
            return;
        }
    }
    add_line_once(text, "# The shader also needs %s, which a script cannot ask Amber for.\n", name);
}

/* Of several names that would do, the first is taken. */
static void require(GString *text, const char *names)
{
    g_auto(GStrv) alternatives = g_strsplit(names, " or ", 2);
    const char *name = alternatives[0];
    g_auto(GStrv) operation = g_regex_split_simple(
        "^VK_SUBGROUP_FEATURE_(BASIC|VOTE|ARITHMETIC|BALLOT|SHUFFLE|CLUSTERED|QUAD)_BIT$", name,
        G_REGEX_RAW, 0);
    if (operation[1]) {
        g_autofree char *lower = g_ascii_strdown(operation[1], -1);
        add_line_once(text, "DEVICE_FEATURE SubgroupSupportedOperations.%s\n", lower);
    } else if (matches("^VK_[A-Z]+_[a-z0-9]", name)) {
        add_line_once(text, "DEVICE_EXTENSION %s\n", name);
    } else if (matches("^shader(Denorm|SignedZero|RoundingMode)", name)) {
        add_line_once(text, "DEVICE_PROPERTY FloatControlsProperties.%s\n", name);
    } else if (!g_str_has_prefix(name, "Vulkan 1.")) {
        require_feature(text, name);
    }
}

static void append_needs(GString *text, const ShrunkBug *bug, const BugLaunch *launch,
                         const Module *module, bool is_glsl)
{
    g_autoptr(GArray) needs = module_needs(module);
    for (unsigned i = 0; i < needs->len; i++) {
        const char *name = g_array_index(needs, ModuleNeed, i).needs;
        if (!is_glsl || launch->is_native || amber_glsl_has_need(bug, module, name))
            require(text, name);
    }
    if (launch->has_signed_remainder)
        require(text, "maintenance8");
    if (launch->subgroup_size) {
        require(text, "subgroupSizeControl");
        require(text, "computeFullSubgroups");
    }
}

static void append_pipeline(GString *text, GHashTable *files, const BugLaunch *launch,
                            const char *number)
{
    size_t size = 0;
    const void *block = launch->block ? g_bytes_get_data(launch->block, &size) : NULL;
    const Array words = array_wrap(DTYPE_U32, size / 4, block);
    g_autofree char *block_name = g_strconcat("block", number, NULL);
    if (size)
        amber_append_buffer(text, files, block_name, DTYPE_U32, &words);
    g_string_append_printf(text, "PIPELINE compute pipeline%s\n  ATTACH shader%s", number, number);
    if (launch->language == LANGUAGE_SPIRV && launch->is_native)
        g_string_append_printf(text, " ENTRY_POINT %s", launch->entry);
    g_string_append_c(text, '\n');
    for (unsigned i = 0; i < launch->arguments->len; i++) {
        const BugArgument *argument = bug_argument(launch, i);
        if (argument->buffer)
            g_string_append_printf(text,
                                   "  BIND BUFFER %s AS storage DESCRIPTOR_SET 0 BINDING %u\n",
                                   argument->buffer->name, argument->binding);
    }
    if (size && launch->is_uniform)
        g_string_append_printf(text, "  BIND BUFFER %s AS uniform DESCRIPTOR_SET 0 BINDING %u\n",
                               block_name, launch->uniform_binding);
    else if (size)
        g_string_append_printf(text, "  BIND BUFFER %s AS push_constant\n", block_name);
    if (launch->subgroup_size)
        g_string_append_printf(
            text, "  SUBGROUP shader%s\n    FULLY_POPULATED on\n    REQUIRED_SIZE %u\n  END\n",
            number, launch->subgroup_size);
    g_string_append_printf(text, "END\nRUN pipeline%s %u %u %u\n", number, launch->groups[0],
                           launch->groups[1], launch->groups[2]);
}

/* `head` gets what must come before the buffers. */
static void append_shader(GString *head, GString *shaders, const ShrunkBug *bug,
                          const BugLaunch *launch, const char *number, bool may_be_glsl,
                          GHashTable *files)
{
    g_autoptr(Module) module = module_read(launch->spirv);
    g_autofree char *glsl = may_be_glsl ? amber_glsl(bug, launch, module) : NULL;
    append_needs(head, bug, launch, module, glsl);
    g_string_append_printf(shaders, "SHADER compute shader%s ", number);
    if (glsl) {
        g_string_append_printf(shaders, "GLSL TARGET_ENV spv1.%u\n%sEND\n", module->version, glsl);
        return;
    }
    g_autofree char *binary = g_strdup_printf("kernel%s.spv", number);
    g_autofree char *readable = g_strdup_printf("kernel%s.comp", number);
    form_add_file(files, binary, g_bytes_get_data(launch->spirv, NULL),
                  (gssize)g_bytes_get_size(launch->spirv));
    g_string_append_printf(shaders, "SPIRV-BIN TARGET_ENV spv1.%u FILE %s\n", module->version,
                           binary);
    if (!launch->source || (launch->is_native && launch->language != LANGUAGE_GLSL))
        return;
    form_add_file(files, readable, launch->source, -1);
    g_string_append_printf(
        shaders, "# That is the very module that failed. Its GLSL in %s is only for reading.\n",
        readable);
}

static char *script_text(const ShrunkBug *bug, bool may_be_glsl, GHashTable *files, GError **error)
{
    g_autoptr(GString) text = g_string_new("#!amber\n"), checks = g_string_new(NULL),
                       shaders = g_string_new(NULL), pipelines = g_string_new(NULL);
    Dtype output_type = DTYPE_U8;
    if (bug->output && !amber_append_expectations(checks, bug, &output_type, error))
        return NULL;
    for (char **line = bug->summary; *line; line++)
        g_string_append_printf(text, "# %s\n", *line);
    for (unsigned i = 0; i < bug->launches->len; i++) {
        g_autofree char *number = i ? g_strdup_printf("%u", i + 1) : g_strdup("");
        append_shader(text, shaders, bug, bug_launch(bug, i), number, may_be_glsl, files);
        append_pipeline(pipelines, files, bug_launch(bug, i), number);
    }
    g_string_append(text, shaders->str);
    for (unsigned i = 0; i < bug->buffers->len; i++) {
        const BugBuffer *buffer = bug->buffers->pdata[i];
        amber_append_buffer(text, files, buffer->name,
                            buffer == bug->output ? output_type : amber_type_for(buffer->initial),
                            buffer->initial);
    }
    return g_strconcat(text->str, pipelines->str, checks->str, NULL);
}

static unsigned count_lines(const char *text)
{
    unsigned lines = 0;
    for (; *text; text++)
        lines += *text == '\n';
    return lines;
}

bool write_amber(const ShrunkBug *bug, GString *text, GHashTable *files, GError **error)
{
    if (bug->only_builds)
        return form_cannot(error, "Amber builds a pipeline only to run it");
    for (unsigned i = 0; i < bug->launches->len; i++) {
        if (bug_launch(bug, i)->is_unoptimized)
            return form_cannot(error, "Amber cannot turn a driver's optimiser off");
    }
    g_autofree char *script = script_text(bug, !bug->is_second_try, files, error);
    if (script && count_lines(script) > MOST_LINES_WITH_GLSL) {
        g_free(script);
        script = script_text(bug, false, files, error);
    }
    if (script)
        g_string_append(text, script);
    return script != NULL;
}
