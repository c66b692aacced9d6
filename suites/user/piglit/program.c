#include "suites/user/piglit/program.h"

#include "backends/requirements.h"
#include "suites/user/headers.h"

#include <math.h>
#include <regex.h>

/* piglit builds for no newer OpenCL C than this, unless a test needs it. */
enum { USUAL_NEWEST_C = 20, MAX_C_VERSION = 99 };
enum { MAX_PATTERN = 256, MAX_PATTERN_COPIES = 1024 };

/* A program that is only built gets this kernel, so that it has an entry point as any other. */
static const char build_entry[] = "gpuconform_built";

static char *value_of(const PiglitSection *config, const char *key)
{
    const PiglitSetting *setting = piglit_setting(config, key);
    return setting ? setting->value : NULL;
}

static bool read_source(CaseReader *reader, const PiglitFile *file, const PiglitSection *config,
                        PiglitProgram *program)
{
    const PiglitSetting *named = piglit_setting(config, "program_source_file");
    const PiglitSetting *binary = piglit_setting(config, "program_binary_file");
    int count = !!file->source + !!file->binary_line + !!named + !!binary;
    if (count != 1)
        return refuse(reader, config->line,
                      count ? "the file gives more than one program"
                            : "the file has no [program source] and no 'program_source_file'");
    program->file = named ? reader_locate(reader, named->value) : g_strdup(reader->path);
    program->line = named ? 1 : file->source_line;
    if (binary || file->binary_line) {
        program->lack = "program binaries";
        program->lack_line = binary ? binary->line : file->binary_line;
        return true;
    }
    program->source =
        named ? reader_text(reader, named->line, program->file) : g_strdup(file->source->str);
    return program->source;
}

/* piglit runs in the root of its tree, which is some folder above the test. */
static char *locate_folder(const CaseReader *reader, const char *name)
{
    g_autofree char *relative = g_path_get_dirname(reader->path);
    g_autofree char *folder = g_canonicalize_filename(relative, NULL);
    for (;;) {
        g_autofree char *path = g_canonicalize_filename(name, folder);
        if (g_file_test(path, G_FILE_TEST_IS_DIR) || strcmp(folder, "/") == 0)
            return g_steal_pointer(&path);
        char *parent = g_path_get_dirname(folder);
        g_free(folder);
        folder = parent;
    }
}

static bool read_options(CaseReader *reader, const PiglitSection *config, PiglitProgram *program)
{
    const PiglitSetting *setting = piglit_setting(config, "build_options");
    g_auto(GStrv) options = piglit_words(setting ? setting->value : "");
    if (setting && g_strv_length(options) > CASE_MAX_KEYS)
        return refuse(reader, setting->line, "more than the limit of %d options", CASE_MAX_KEYS);
    for (unsigned i = 0; options[i]; i++) {
        bool is_joined = g_str_has_prefix(options[i], "-I") && options[i][2];
        if (!is_joined && !(i && strcmp(options[i - 1], "-I") == 0))
            continue;
        g_autofree char *given = options[i];
        g_autofree char *folder = locate_folder(reader, given + (is_joined ? 2 : 0));
        options[i] = g_strconcat(is_joined ? "-I" : "", folder, NULL);
    }
    program->options =
        options_with_headers(reader, config->line, program->source ? program->source : "",
                             program->file, (const char *const *)options);
    return program->options;
}

static bool read_version(CaseReader *reader, const PiglitSetting *setting, unsigned least,
                         unsigned *version)
{
    uint64_t number = 0;
    if (setting && strcmp(setting->value, "0") != 0 &&
        piglit_read_count(reader, setting->line, setting->value, setting->key, least, MAX_C_VERSION,
                          &number))
        *version = (unsigned)number;
    return !reader->error;
}

/* regcomp copies what is repeated, so nested repeats take exponential time and memory. This takes
 * every count, and every repeat of a group or of a repeat, for nested. */
static double pattern_copies(const char *pattern)
{
    double copies = 1;
    for (const char *at = pattern; *at; at++) {
        if (*at == '{' || *at == ',')
            copies *= fmax(1, (double)g_ascii_strtoull(at + 1, NULL, 10));
        if (at > pattern && strchr("*+{", *at) && strchr(")*+?}", at[-1]))
            copies *= 2;
    }
    return copies;
}

static bool check_pattern(CaseReader *reader, const PiglitSetting *setting)
{
    if (!setting)
        return true;
    if (strlen(setting->value) > MAX_PATTERN || pattern_copies(setting->value) > MAX_PATTERN_COPIES)
        return refuse(reader, setting->line, "'%s' passes the limit of %d characters or %d repeats",
                      setting->key, MAX_PATTERN, MAX_PATTERN_COPIES);
    regex_t compiled;
    int status = regcomp(&compiled, setting->value, REG_EXTENDED | REG_NOSUB);
    if (status == 0) {
        regfree(&compiled);
        return true;
    }
    char cause[128];
    regerror(status, &compiled, cause, sizeof cause);
    return refuse(reader, setting->line, "'%s' is not a POSIX regular expression: %s", setting->key,
                  cause);
}

static bool read_devices(CaseReader *reader, const PiglitSection *config, PiglitProgram *program)
{
    const PiglitSetting *extensions = piglit_setting(config, "require_device_extensions");
    program->extensions = piglit_words(extensions ? extensions->value : "");
    if (extensions && g_strv_length(program->extensions) > CASE_MAX_KEYS)
        return refuse(reader, extensions->line, "more than the limit of %d extensions",
                      CASE_MAX_KEYS);
    for (char **name = program->extensions; extensions && *name && !program->lack; name++) {
        if (!(requirement_languages(*name) & LANGUAGE_BIT(LANGUAGE_OPENCL_C))) {
            program->lack = "extensions whose names are not OpenCL's";
            program->lack_line = extensions->line;
        }
    }
    DeviceChoice *devices = &program->devices;
    *devices =
        (DeviceChoice){ .oldest_c = 10,
                        .device_pattern = value_of(config, "device_regex"),
                        .platform_pattern = value_of(config, "platform_regex"),
                        .platform_extensions = value_of(config, "require_platform_extensions") };
    if (!check_pattern(reader, piglit_setting(config, "device_regex")) ||
        !check_pattern(reader, piglit_setting(config, "platform_regex")) ||
        !read_version(reader, piglit_setting(config, "clc_version_min"), 1, &devices->oldest_c))
        return false;
    devices->newest_c = MAX(devices->oldest_c, USUAL_NEWEST_C);
    return read_version(reader, piglit_setting(config, "clc_version_max"), devices->oldest_c,
                        &devices->newest_c);
}

bool piglit_read_program(CaseReader *reader, const PiglitFile *file, PiglitProgram *program)
{
    const PiglitSection *config = &g_array_index(file->sections, PiglitSection, 0);
    if (!piglit_read_switch(reader, config, "need_image_support", &program->needs_images) ||
        !piglit_read_switch(reader, config, "expect_build_fail", &program->must_not_build) ||
        !read_source(reader, file, config, program) || !read_options(reader, config, program) ||
        !read_devices(reader, config, program))
        return false;
    if (file->sections->len == 1 && program->source) {
        g_autofree char *own = program->source;
        program->source = g_strdup_printf("%s\n\n__kernel void %s(void) {}\n", own, build_entry);
    }
    program->bytes = program->source ? strlen(program->source) : 0;
    for (unsigned i = 0; i < config->settings->len; i++)
        program->bytes += strlen(g_array_index(config->settings, PiglitSetting, i).value);
    /* A short -I becomes a whole path. */
    for (char **option = program->options; *option; option++)
        program->bytes += strlen(*option);
    return true;
}

void piglit_program_clear(PiglitProgram *program)
{
    g_free(program->source);
    g_free(program->file);
    g_strfreev(program->options);
    g_strfreev(program->extensions);
}

UserKernel *piglit_program_add_step(const PiglitProgram *program, Native launch, UserCase *test)
{
    if (program->lack)
        user_case_skip(test, program->lack_line, program->lack);
    for (char **name = program->extensions; *name; name++)
        requirements_add(&test->required, *name);
    test->required.features = program->needs_images ? FEATURE_BIT(FEATURE_IMAGES) : 0;
    launch.language = LANGUAGE_OPENCL_C;
    launch.code = program->source ? program->source : "";
    launch.entry = launch.entry ? launch.entry : build_entry;
    launch.options = (const char *const *)program->options;
    UserKernel *kernel = user_step_add_native(test, user_case_add_step(test, test->line), launch,
                                              program->file, program->line);
    const DeviceChoice *devices = &program->devices;
    kernel->setup->devices =
        (DeviceChoice){ devices->oldest_c, devices->newest_c, g_strdup(devices->device_pattern),
                        g_strdup(devices->platform_pattern),
                        g_strdup(devices->platform_extensions) };
    return kernel;
}
