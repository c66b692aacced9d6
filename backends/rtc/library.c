#include "backends/rtc/library.h"

#include <dlfcn.h>
#include <link.h>

/* The dynamic linker starts its message with the bare name if it found no such library. Otherwise
 * it starts with the path of the broken file, or with the name of a missing dependency. */
static bool is_absent(const char *file, const char *message)
{
    if (strchr(file, '/'))
        return !g_file_test(file, G_FILE_TEST_EXISTS) && !g_file_test(file, G_FILE_TEST_IS_SYMLINK);
    return g_str_has_prefix(message, file) && message[strlen(file)] == ':';
}

void *library_open(const char *file, int flags, GError **error)
{
    void *library = dlopen(file, flags);
    if (library)
        return library;
    const char *message = dlerror();
    if (is_absent(file, message))
        skip_because(error, SKIP_DEVICE, "%s was not found", file);
    else
        g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_CALL,
                    "%s is installed but does not load: %s", file, message);
    return NULL;
}

char *library_path(void *library)
{
    struct link_map *map = NULL;
    const char *name = dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? map->l_name : "";
    char *path = realpath(name, NULL);
    return path ? path : g_strdup(name);
}

bool library_resolve(void *library, const char *owner, const Symbol *symbols, size_t count,
                     GError **error)
{
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address) {
            g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_CALL, "%s lacks the function %s", owner,
                        symbols[i].name);
            return false;
        }
        memcpy(symbols[i].slot, &address, sizeof address);
    }
    return true;
}
