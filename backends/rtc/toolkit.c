#include "backends/rtc/toolkit.h"

#include "config.h"

#include <dlfcn.h>

/* In a list of folders, this stands for the dynamic linker's own search. */
static const char linker_search[] = "";

static void add_root(GPtrArray *folders, const char *root)
{
    if (!root || !*root)
        return;
    g_ptr_array_add(folders, g_build_filename(root, "lib64", NULL));
    g_ptr_array_add(folders, g_build_filename(root, "lib", NULL));
}

static GPtrArray *cuda_roots(void)
{
    const char *const roots[] = { g_getenv("CUDA_HOME"), g_getenv("CUDA_PATH"), "/usr/local/cuda" };
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(roots); i++) {
        if (roots[i] && *roots[i])
            g_ptr_array_add(found, g_strdup(roots[i]));
    }
    return found;
}

static GPtrArray *cuda_folders(void)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(linker_search));
    g_autoptr(GPtrArray) roots = cuda_roots();
    for (unsigned i = 0; i < roots->len; i++)
        add_root(folders, roots->pdata[i]);
    return folders;
}

/* What the user has chosen comes first. The system's folders come last, because a distribution's
 * ROCm is often installed beside a newer one from AMD. */
static GPtrArray *rocm_folders(void)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    add_root(folders, g_getenv("ROCM_PATH"));
    add_root(folders, g_getenv("HIP_PATH"));
    const char *library_path = g_getenv("LD_LIBRARY_PATH");
    g_auto(GStrv) listed = g_strsplit(library_path ? library_path : "", ":", -1);
    for (char **folder = listed; *folder; folder++) {
        if (**folder)
            g_ptr_array_add(folders, g_strdup(*folder));
    }
    add_root(folders, CONFIGURED_ROCM);
    add_root(folders, "/opt/rocm");
    g_ptr_array_add(folders, g_strdup(linker_search));
    return folders;
}

typedef void *Opener(const char *file, GError **error);

/* Opens the first of `names` in the first folder that has one. A broken library ends the search:
 * going on would test another installation than the one that the user has set up. */
static void *open_first(const GPtrArray *folders, const char *const *names, Opener *open,
                        GError **error)
{
    for (unsigned i = 0; i < folders->len; i++) {
        for (const char *const *name = names; *name; name++) {
            g_autofree char *file = g_build_filename(folders->pdata[i], *name, NULL);
            g_autoptr(GError) failure = NULL;
            void *library = open(file, &failure);
            if (error_is_skip(failure))
                continue;
            if (failure)
                g_propagate_error(error, g_steal_pointer(&failure));
            return library;
        }
    }
    skip_because(error, SKIP_DEVICE, "%s was not found", names[0]);
    return NULL;
}

char *rocm_sibling(const char *file, const char *stem)
{
    g_autofree char *path = realpath(file, NULL);
    if (!path)
        return NULL;
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    if (g_str_has_prefix(name, stem))
        return g_steal_pointer(&path);
    /* One folder may hold several releases. The first number after ".so" tells them apart. */
    const char *suffix = strstr(name, ".so.");
    size_t length = suffix ? strlen(".so.") + strspn(suffix + strlen(".so."), G_CSET_DIGITS) : 0;
    g_autofree char *ending = suffix ? g_strndup(suffix, length) : g_strdup(".so");
    g_autofree char *sibling = g_strconcat(folder, "/", stem, ending, NULL);
    return g_file_test(sibling, G_FILE_TEST_EXISTS) ? g_steal_pointer(&sibling) : NULL;
}

/* ROCm's libraries ask for each other by name, and crash with those of another release. Loading the
 * one beside `file` first makes it the one that they get. If it is broken, they report that. */
static void preload_beside(const char *file, const char *const *names)
{
    g_autofree char *path = strchr(file, '/') ? realpath(file, NULL) : NULL;
    g_autofree char *folder = path ? g_path_get_dirname(path) : NULL;
    for (; folder && *names; names++) {
        g_autofree char *beside = g_build_filename(folder, *names, NULL);
        if (dlopen(beside, RTLD_LAZY))
            return;
    }
}

static const char *const comgr_names[] = { "libamd_comgr.so", "libamd_comgr.so.3",
                                           "libamd_comgr.so.2", NULL };

static void *open_hip_runtime(const char *file, GError **error)
{
    preload_beside(file, comgr_names);
    preload_beside(file, (const char *const[]){ "libhsa-runtime64.so.1", NULL });
    return library_open(file, RTLD_NOW | RTLD_GLOBAL, error);
}

void *rocm_open_runtime(const char *file, GError **error)
{
    static const char *const names[] = { "libamdhip64.so", "libamdhip64.so.7", "libamdhip64.so.6",
                                         "libamdhip64.so.5", NULL };
    g_autoptr(GPtrArray) folders = rocm_folders();
    return file ? open_hip_runtime(file, error)
                : open_first(folders, names, open_hip_runtime, error);
}

/* Early ROCm 5 has hiprtc only inside the runtime's library, and ROCm 7 only outside it. */
static void *open_hiprtc(const char *file, GError **error)
{
    g_autofree char *name = g_path_get_basename(file);
    bool is_runtime = strchr(file, '/') && strstr(name, "amdhip");
    g_autofree char *separate = is_runtime ? rocm_sibling(file, "libhiprtc") : NULL;
    preload_beside(file, comgr_names);
    return library_open(separate ? separate : file, RTLD_NOW, error);
}

static void *open_nvrtc(const char *file, GError **error)
{
    return library_open(file, RTLD_NOW, error);
}

void *toolkit_open_compiler(Vendor vendor, const char *file, GError **error)
{
    static const char *const names[][6] = {
        [VENDOR_NVIDIA] = { "libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2" },
        [VENDOR_AMD] = { "libhiprtc.so", "libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5",
                         "libamdhip64.so.5" },
    };
    Opener *open = vendor == VENDOR_AMD ? open_hiprtc : open_nvrtc;
    g_autoptr(GPtrArray) folders = vendor == VENDOR_AMD ? rocm_folders() : cuda_folders();
    return *file ? open(file, error) : open_first(folders, names[vendor], open, error);
}

/* The headers beside the library are the ones that match it. */
char *cuda_find_headers(const char *library_folder)
{
    g_autoptr(GPtrArray) roots = cuda_roots();
    g_ptr_array_insert(roots, 0, g_path_get_dirname(library_folder));
    g_ptr_array_add(roots, g_strdup("/usr"));
    for (unsigned i = 0; i < roots->len; i++) {
        g_autofree char *header = g_build_filename(roots->pdata[i], "include", "cuda_fp16.h", NULL);
        if (g_file_test(header, G_FILE_TEST_EXISTS))
            return g_path_get_dirname(header);
    }
    return NULL;
}

void cuda_lacks_real_driver(GError **error)
{
    skip_because(error, SKIP_DEVICE,
                 "libcuda.so.1 is a toolkit's stub for linking, and not NVIDIA's driver");
}
