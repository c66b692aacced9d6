/* No driver just refuses a family that it does not know. Mesa's abort, and Intel's silently takes
 * another. So the driver is first started in a process and a folder of its own. */
#include "harness/runner/worker/family_trial.h"

#include "backends/target_driver.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Any error but a skip is left for the real probe to report. */
static _Noreturn void probe_in(const char *folder, const Backend *backend, const char *file)
{
    GError *failure = NULL;
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0 });
    g_unsetenv("AUBDumpCaptureFileName");
    if (chdir(folder) == 0)
        backend->probe(file, g_ptr_array_new(), &failure);
    if (failure && error_is_skip(failure))
        g_printerr("%s\n", failure->message);
    _exit(error_is_skip(failure) ? EXIT_FAILURE : EXIT_SUCCESS);
}

/* Removes the folder. Returns the family that Intel's driver took, or NULL. That driver tells it
 * only in the name of its capture file, such as tgllp_1x6x16_0_ocl.aub. */
static char *take_captured_family(const char *folder)
{
    g_autoptr(GRegex) capture = g_regex_new("^(.+)_(\\d+x)+\\d+_.*\\.aub$", G_REGEX_RAW, 0, NULL);
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    char *family = NULL;
    for (const char *name; dir && (name = g_dir_read_name(dir));) {
        g_autoptr(GMatchInfo) match = NULL;
        if (!family && g_regex_match(capture, name, 0, &match))
            family = g_match_info_fetch(match, 1);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_remove(path);
    }
    g_rmdir(folder);
    return family;
}

bool family_trial(const Backend *backend, const char *file, const char *target, GError **error)
{
    const TargetDriver *driver = target_driver_of(target);
    if (!driver)
        return true;
    g_autofree char *folder = g_dir_make_tmp("gpuconform-XXXXXX", error);
    if (!folder)
        return false;
    pid_t child = fork();
    if (child == 0)
        probe_in(folder, backend, file);
    int status = 0, failure = child < 0 || waitpid(child, &status, 0) < 0 ? errno : 0;
    g_autofree char *taken = take_captured_family(folder);
    if (!failure && !status && (!taken || g_str_equal(taken, target + strlen(driver->prefix))))
        return true;
    g_autofree char *sign = g_strconcat(!status               ? "would compile for "
                                        : WIFSIGNALED(status) ? "crashes as it starts"
                                                              : "offers no device for it",
                                        status ? NULL : taken, NULL);
    g_autofree char *why =
        failure ? g_strdup_printf("%s could not be tried: %s", driver->title, g_strerror(failure))
                : target_driver_complaint(target, sign);
    g_set_error_literal(error, BACKEND_ERROR, BACKEND_ERROR_CALL, why);
    return false;
}
