/* Devices that consist of an architecture and a compiler, with no GPU and no runtime. */
#include "backends/rtc/rtc.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct Binary {
    GBytes *code;
    GBytes *ptx; /* or NULL */
};

static Context probed;

typedef struct {
    bool built;
    CompilerSurvey survey;
    char log[4096];
} SurveyReport;

/* hiprtc aborts on an architecture that it does not know, so the first build runs in a process of
 * its own. */
static bool survey_apart(const char *target, CompilerSurvey *survey, GError **error)
{
    SurveyReport *report =
        mmap(NULL, sizeof *report, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    pid_t child = report == MAP_FAILED ? -1 : fork();
    if (child == 0) {
        GError *failure = NULL;
        setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
        report->built = rtc_survey(&probed, &report->survey, &failure);
        g_strlcpy(report->log, failure ? failure->message : "", sizeof report->log);
        _exit(EXIT_SUCCESS);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0) {
        g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_CALL, "%s could not be tried on %s: %s",
                    probed.compiler->name, target, g_strerror(errno));
        return false;
    }
    bool built = report->built;
    *survey = report->survey;
    g_autofree char *what = g_strdup_printf(
        "%s cannot build for %s: it %s a trivial kernel; choose another compiler with --driver",
        probed.compiler->name, target, *report->log ? "refuses" : "crashes on");
    if (!built)
        backend_build_failed(error, what, report->log);
    munmap(report, sizeof *report);
    return built;
}

/* The limits are those that every GPU of the vendor has. */
static RuntimeDevice device_of(const Target *target)
{
    bool nvidia = target->vendor == VENDOR_NVIDIA;
    RuntimeDevice device = {
        .capability = nvidia ? (int)strtol(target->architecture + strlen("sm_"), NULL, 10) : 0,
        .max_group_size = 1024,
        .max_groups = { INT_MAX, 65535, 65535 },
        .max_shared_bytes = (nvidia ? 48 : 64) << 10,
        .wavefront = (int)target->wavefront,
    };
    g_strlcpy(device.architecture, target->architecture, sizeof device.architecture);
    return device;
}

static bool probe(const char *driver, GPtrArray *devices, GError **error)
{
    g_auto(GStrv) words = g_strsplit(driver, " ", 2);
    Target target;
    if (!target_parse(words[0], &target, error))
        return false;
    probed = (Context){
        .vendor = target.vendor,
        .language = target.vendor == VENDOR_AMD ? LANGUAGE_HIP : LANGUAGE_CUDA,
        .has_surfaces = true,
        .compile_only = true,
        .compiler = compiler_load(target.vendor, words[1], error),
        .device = device_of(&target),
    };
    CompilerSurvey survey;
    if (!probed.compiler || !survey_apart(words[0], &survey, error))
        return false;
    DeviceInfo *info = rtc_describe(0, &probed, survey);
    info->name = g_strconcat(words[0], ", compile only", NULL);
    info->family = target_family(&target);
    info->driver_version = g_strdup(probed.compiler->name);
    g_ptr_array_add(devices, info);
    return true;
}

static Context *open_context(const DeviceInfo *info G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return &probed;
}

static void close_context(Context *context G_GNUC_UNUSED)
{
}

static Binary *build(Context *context, const CompileUnit *unit, GError **error)
{
    g_autoptr(GBytes) ptx = NULL;
    g_autoptr(GPtrArray) symbols = g_ptr_array_new_with_free_func(g_free);
    GBytes *code = rtc_build(context, unit, symbols, &ptx, error);
    return code ? g_memdup2(&(Binary){ code, g_steal_pointer(&ptx) }, sizeof(Binary)) : NULL;
}

static void free_binary(Context *context G_GNUC_UNUSED, Binary *binary)
{
    g_bytes_unref(binary->code);
    g_bytes_unref(binary->ptx);
    g_free(binary);
}

static bool dump_binary(Context *context, const CompileUnit *unit, Binary *binary, Dump *dump,
                        GError **error)
{
    return !binary || rtc_dump(context, unit, binary->code, binary->ptx, dump, error);
}

BACKEND_EXPORT const Backend gpuconform_backend = {
    .abi = BACKEND_ABI,
    .probe = probe,
    .open = open_context,
    .close = close_context,
    .map_need = rtc_map_need,
    .check_support = rtc_check_support,
    .list = rtc_list,
    .build = build,
    .free_binary = free_binary,
    .dump = dump_binary,
};
