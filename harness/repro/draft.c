#include "harness/repro/draft.h"

#include "backends/backend.h"
#include "config.h"
#include "harness/repro/prune.h"
#include "suites/lib/repro_hooks.h"

#include <math.h>

static const char common_text[] = {
#include "harness/repro/templates/common.template.inc"
};
static const char opencl_text[] = {
#include "harness/repro/templates/opencl.template.inc"
};
static const char vulkan_text[] = {
#include "harness/repro/templates/vulkan.template.inc"
};
static const char rtc_text[] = {
#include "harness/repro/templates/rtc.template.inc"
};
static const char cuda_text[] = {
#include "harness/repro/templates/cuda.template.inc"
};
static const char hip_text[] = {
#include "harness/repro/templates/hip.template.inc"
};
static const char make_text[] = {
#include "harness/repro/templates/make.template.inc"
};

typedef struct {
    const char *backend, *flag, *title;
    const char *text, *runtime;
    const char *arguments; /* of the program */
} Api;

static const Api apis[] = {
    { "opencl", "OPENCL", "OpenCL", opencl_text, "", "[DRIVER.icd] [DEVICE]" },
    { "vulkan", "VULKAN", "Vulkan", vulkan_text, "", "[DRIVER.json] [DEVICE]" },
    { "cuda", "CUDA", "CUDA", rtc_text, cuda_text, "[DEVICE]" },
    { "hip", "HIP", "HIP", rtc_text, hip_text, "[DEVICE]" },
};

/* A slow driver must not be taken for one that hangs. */
enum { PATIENCE_SECONDS = 600 };

static const Api *api_of(const json_t *device)
{
    for (size_t i = 0; i < G_N_ELEMENTS(apis); i++) {
        if (strcmp(apis[i].backend, record_text(device, "backend")) == 0)
            return &apis[i];
    }
    return NULL;
}

bool draft_knows(const json_t *device)
{
    return api_of(device) != NULL;
}

void draft_add_file(Draft *draft, const char *name, const void *bytes, gssize size)
{
    g_hash_table_insert(draft->files, g_strdup(name),
                        g_bytes_new(bytes, size < 0 ? strlen(bytes) : (size_t)size));
}

void draft_set(Draft *draft, const char *flag, bool is_set)
{
    if (is_set)
        g_hash_table_add(draft->flags, (char *)flag);
}

bool draft_has(const Draft *draft, const char *flag)
{
    return g_hash_table_contains(draft->flags, flag);
}

const char *draft_identifier(Draft *draft, const char *wish)
{
    g_autofree char *stem = g_strconcat(g_ascii_isalpha(*wish) ? "" : "x", wish, NULL);
    char *name = g_strdup(g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'));
    for (unsigned number = 2; g_hash_table_contains(draft->identifiers, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s%u", stem, number);
    }
    g_hash_table_add(draft->identifiers, name);
    return name;
}

char *recipe_summary(const Recipe *recipe)
{
    const json_t *evidence = recipe->sighting->trace->evidence;
    if (!evidence)
        return g_strdup_printf("%s: %s", status_names[recipe->status],
                               record_text(recipe->sighting->reply, "reason"));
    if (record_count(recipe->sighting->request, "symptom") == SYMPTOM_STRAY)
        return g_strdup_printf("a stray write changes %s", record_text(evidence, "what"));
    const char *right = json_object_get(evidence, "allowed") ? "allowed" : "exact";
    return g_strdup_printf(
        "%s: got %s; %s %s", record_text(evidence, "what"), record_text(evidence, "got"),
        recipe->status == STATUS_PASS ? "portable" : "allowed", record_text(evidence, right));
}

/* The compiler's first option names it, even where that differs from the device's. */
static char *architecture_of(const Draft *draft)
{
    const json_t *unit = json_object_iter_value(json_object_iter(draft->trace->units));
    const char *option = json_string_value(json_array_get(json_object_get(unit, "options"), 0));
    return g_strdup(option && strchr(option, '=')
                        ? strchr(option, '=') + 1
                        : record_text(draft->recipe.device, "api_version"));
}

static void set_flags(Draft *draft, const Api *api)
{
    const Recipe *recipe = &draft->recipe;
    g_autofree char *architecture = architecture_of(draft);
    draft_set(draft, api->flag, true);
    draft_set(draft, "NVIDIA", *api->runtime && !g_str_has_prefix(architecture, "gfx"));
    draft_set(draft, "PTX", g_str_has_prefix(architecture, "compute_"));
    draft_set(draft, "COMPILES_ONLY", record_flag(recipe->device, "compile_only"));
    draft_set(draft, "EXPECTS_FAILED_CALL", recipe->status == STATUS_ERROR);
    const json_t *evidence = draft->trace->evidence;
    draft_set(draft, "FAULT_IS_IN_A_CALL",
              recipe->status == STATUS_ERROR || (evidence && !record_count(evidence, "memory")));
    draft_set(draft, "GUARDED",
              !recipe->is_tidy ||
                  record_count(recipe->sighting->request, "symptom") == SYMPTOM_STRAY);
}

static char *settings_text(const Draft *draft)
{
    const Recipe *recipe = &draft->recipe;
    g_autofree char *architecture = architecture_of(draft);
    double seconds = recipe->settings->timeout;
    GString *text = g_string_new(NULL);
    append_definition(text, "SEEN_DEVICE", record_text(recipe->device, "name"));
    append_definition(text, "SEEN_DRIVER", record_text(recipe->device, "file"));
    append_definition(text, "SEEN_ARCHITECTURE", architecture);
    g_string_append_printf(text, "#define AT_OPENING %s\n",
                           recipe->sighting->at_open ? "true" : "false");
    g_string_append_printf(
        text,
        "#define SECONDS %.0f /* after which it has hung */\n#define ROUNDS %u%s\n#define GUARD "
        "%d\n",
        fmin(ceil(recipe->status == STATUS_TIMEOUT ? seconds : fmax(seconds, PATIENCE_SECONDS)),
             INT_MAX),
        recipe->rounds,
        recipe->rounds > 1 ? " /* at most: the fault does not show every time */" : "",
        draft_has(draft, "GUARDED") ? BUFFER_GUARD : 0);
    return g_string_free(text, false);
}

static char *heading(const Draft *draft, const Api *api)
{
    const Recipe *recipe = &draft->recipe;
    g_autofree char *summary = recipe_summary(recipe);
    g_autofree char *seen = g_strdup_printf(
        "%s on %s, %s, driver %s", record_text(recipe->sighting->request, "name"), api->title,
        record_text(recipe->device, "name"), record_text(recipe->device, "driver_version"));
    g_autofree char *first = comment_text(seen), *second = comment_text(summary);
    return g_strdup_printf(
        "/* " DRAFT_MARK ", version " PACKAGE_VERSION ".\n *\n * %s\n * %s\n *\n"
        " *     make && ./repro %s\n *\n"
        " * It exits 1 while the fault is there, 0 once it is not, and 2 if it cannot run. */\n",
        first, second, draft_has(draft, "COMPILES_ONLY") ? "[ARCHITECTURE]" : api->arguments);
}

/* A mark is a line of its own. No text that a driver or a user wrote holds an @ by now. */
static void fill(GString *text, const char *mark, const char *filling)
{
    g_autofree char *line = g_strdup_printf("@%s@\n", mark);
    g_string_replace(text, line, filling, 1);
}

static char *api_text(const Draft *draft, const Api *api)
{
    GString *text = g_string_new(api->text);
    g_autofree char *runtime = g_strconcat(api->runtime, "\n", NULL);
    g_autofree char *needs = g_strconcat(draft->needs->str, "\n", NULL);
    fill(text, "RUNTIME", runtime);
    fill(text, "NEEDS", needs);
    /* The two run-time compilers have one interface. */
    if (!draft_has(draft, "NVIDIA"))
        g_string_replace(text, "nvrtc", "hiprtc", 0);
    return g_string_free(g_string_append_c(text, '\n'), false);
}

static void add_program(Draft *draft, const Api *api, const char *verdict)
{
    g_autofree char *settings = settings_text(draft), *plumbing = api_text(draft, api),
                    *top = heading(draft, api);
    g_autofree char *data =
        g_strconcat(draft->code->str, draft->data->str, "\n", settings, "\n", NULL);
    g_autofree char *check = g_strconcat(draft->check->str, "\n", NULL);
    g_autofree char *steps =
        g_strdup_printf("%s\n/* Returns whether the device did right. */\nstatic bool "
                        "reproduce(void)\n{\n%s    return %s;\n}\n\n",
                        draft->declarations->str, draft->steps->str, verdict);
    g_autoptr(GString) text = g_string_new(common_text);
    fill(text, "API", plumbing);
    fill(text, "CHECK", check);
    fill(text, "STEPS", steps);
    fill(text, "DATA", data);
    g_autofree char *resolved = prune_conditionals(text->str, draft->flags);
    g_autofree char *pruned = prune_unused(resolved);
    g_autofree char *whole = g_strconcat(top, pruned, NULL);
    draft_add_file(draft, "repro.c", whole, -1);
}

/* Make would read anything else as its own syntax. */
static bool is_plain_path(const char *path)
{
    return g_regex_match_simple("^/[\\w/.+-]+$", path, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0);
}

static char *toolkit_folder(const Draft *draft)
{
    const json_t *unit = json_object_iter_value(json_object_iter(draft->trace->units));
    const char *option = json_string_value(json_array_get(json_object_get(unit, "options"), 1));
    bool is_known = option && g_str_has_prefix(option, "-I") &&
                    g_str_has_suffix(option, "/include/") && is_plain_path(option + 2);
    return is_known ? g_strndup(option + 2, strlen(option) - strlen("-I/include/"))
                    : g_strdup("/usr/local/cuda");
}

static void add_makefile(Draft *draft)
{
    const char *compiler = record_text(draft->recipe.device, "file");
    g_autofree char *toolkit = toolkit_folder(draft);
    draft_set(draft, "HAS_COMPILER_FILE", is_plain_path(compiler));
    g_autofree char *resolved = prune_conditionals(make_text, draft->flags);
    g_autoptr(GString) text = g_string_new(resolved);
    g_string_replace(text, "@CUDA_HOME@", toolkit, 0);
    g_string_replace(text, "@COMPILER@", is_plain_path(compiler) ? compiler : "", 0);
    draft_add_file(draft, "Makefile", text->str, -1);
}

Draft *draft_new(Recipe recipe)
{
    Draft *draft = g_new(Draft, 1);
    *draft = (Draft){
        recipe,
        recipe.sighting->trace,
        .files =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
        .flags = g_hash_table_new(g_str_hash, g_str_equal),
        .code = g_string_new(NULL),
        .data = g_string_new(NULL),
        .needs = g_string_new(NULL),
        .check = g_string_new(NULL),
        .declarations = g_string_new(NULL),
        .steps = g_string_new(NULL),
        .identifiers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .arrays = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .memories = g_hash_table_new(NULL, NULL),
    };
    /* With the endings that memory and values get, these would be the templates' own names. */
    static const char *const reserved[] = { "new",      "create",   "bind",        "upload",
                                            "download", "transfer", "check_value", "print_value" };
    for (size_t i = 0; i < G_N_ELEMENTS(reserved); i++)
        draft_identifier(draft, reserved[i]);
    const Api *api = api_of(recipe.device);
    set_flags(draft, api);
    draft_steps(draft);
    g_autofree char *verdict = draft_check(draft);
    add_program(draft, api, verdict);
    add_makefile(draft);
    return draft;
}

void draft_free(Draft *draft)
{
    GHashTable *const tables[] = { draft->files,  draft->flags,   draft->identifiers,
                                   draft->arrays, draft->kernels, draft->memories };
    GString *const texts[] = { draft->code,  draft->data,         draft->needs,
                               draft->check, draft->declarations, draft->steps };
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_string_free(texts[i], true);
    g_free(draft);
}
