#include "backends/icd.h"

#include <dlfcn.h>

bool icd_check_library(const char *library, const char *entry_point, GError **error)
{
    void *handle = dlopen(library, RTLD_LAZY);
    if (handle && dlsym(handle, entry_point))
        return true;
    if (handle) {
        g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_BROKEN,
                    "%s is not a driver: it has no function %s", library, entry_point);
        return false;
    }
    /* Distributions install the drivers of several architectures side by side. For a library of
     * another machine, glibc says that the file itself does not exist. */
    const char *problem = dlerror();
    bool is_foreign = strstr(problem, "wrong ELF class") ||
                      (g_path_is_absolute(library) && g_str_has_prefix(problem, library) &&
                       strstr(problem, "No such file") && g_file_test(library, G_FILE_TEST_EXISTS));
    if (is_foreign)
        return skip_because(error, SKIP_DEVICE, "%s is built for another architecture", library);
    g_set_error_literal(error, BACKEND_ERROR, BACKEND_ERROR_BROKEN, problem);
    return false;
}
