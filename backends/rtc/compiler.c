/* NVRTC and hiprtc, loaded by name so that --driver can choose among installed versions. On HIP's
 * NVIDIA platform, hiprtc's functions are defined as NVRTC's. */
#include "backends/rtc/rtc.h"

#include <dlfcn.h>

static const struct {
    const char *prefix;
    const char *libraries[8];
} kinds[] = {
    [VENDOR_NVIDIA] = { "nvrtc",
                        { "libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2" } },
    /* Early ROCm 5 has hiprtc inside the runtime's library. */
    [VENDOR_AMD] = { "hiprtc",
                     { "libhiprtc.so", "libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5",
                       "libamdhip64.so.5" } },
};

typedef int GetSize(void *program, size_t *size);
typedef int GetText(void *program, char *text);

static struct {
    Vendor vendor;
    int (*version)(int *major, int *minor);
    const char *(*status_name)(int status);
    int (*create)(void **program, const char *source, const char *name, int header_count,
                  const char **headers, const char **header_names);
    int (*compile)(void *program, int option_count, const char **options);
    int (*destroy)(void **program);
    GetSize *log_size, *code_size, *ptx_size;
    GetText *log, *code, *ptx;
    int (*architecture_count)(int *count);
    int (*architectures)(int *capabilities);
} api;

/* The toolkit's folders, which the dynamic linker is often not told of. */
static GPtrArray *toolkit_roots(Vendor vendor)
{
    const char *const roots[][3] = {
        [VENDOR_NVIDIA] = { g_getenv("CUDA_HOME"), g_getenv("CUDA_PATH"), "/usr/local/cuda" },
        [VENDOR_AMD] = { g_getenv("ROCM_PATH"), g_getenv("HIP_PATH"), "/opt/rocm" },
    };
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < G_N_ELEMENTS(roots[vendor]); i++) {
        if (roots[vendor][i] && *roots[vendor][i])
            g_ptr_array_add(found, g_strdup(roots[vendor][i]));
    }
    return found;
}

static void *open_installed(Vendor vendor)
{
    g_autoptr(GPtrArray) roots = toolkit_roots(vendor);
    for (unsigned place = 0; place <= 2 * roots->len; place++) {
        for (const char *const *name = kinds[vendor].libraries; *name; name++) {
            g_autofree char *path =
                place == 0 ? g_strdup(*name)
                           : g_build_filename(roots->pdata[(place - 1) / 2],
                                              place % 2 ? "lib64" : "lib", *name, NULL);
            void *library = dlopen(path, RTLD_NOW);
            if (library)
                return library;
        }
    }
    return NULL;
}

static bool resolve(void *library, GError **error)
{
    bool nvidia = api.vendor == VENDOR_NVIDIA;
    const struct {
        void *slot;
        const char *name;
    } symbols[] = {
        { &api.version, "Version" },
        { &api.status_name, "GetErrorString" },
        { &api.create, "CreateProgram" },
        { &api.compile, "CompileProgram" },
        { &api.destroy, "DestroyProgram" },
        { &api.log_size, "GetProgramLogSize" },
        { &api.log, "GetProgramLog" },
        { &api.code_size, nvidia ? "GetCUBINSize" : "GetCodeSize" },
        { &api.code, nvidia ? "GetCUBIN" : "GetCode" },
        { &api.ptx_size, nvidia ? "GetPTXSize" : NULL },
        { &api.ptx, nvidia ? "GetPTX" : NULL },
        { &api.architecture_count, nvidia ? "GetNumSupportedArchs" : NULL },
        { &api.architectures, nvidia ? "GetSupportedArchs" : NULL },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(symbols) && symbols[i].name; i++) {
        g_autofree char *name = g_strconcat(kinds[api.vendor].prefix, symbols[i].name, NULL);
        void *address = dlsym(library, name);
        if (!address)
            return backend_lacks(error, "the run-time compiler lacks %s", name);
        memcpy(symbols[i].slot, &address, sizeof address);
    }
    return true;
}

/* NVRTC opens its builtins by name, and finds them beside itself only if they are loaded. */
static void load_builtins(const char *folder, const Compiler *compiler)
{
    g_autofree char *path =
        g_strdup_printf("%s/libnvrtc-builtins.so.%d.%d", folder, compiler->major, compiler->minor);
    dlopen(path, RTLD_NOW);
}

/* So does hiprtc its code generator, and it crashes with one of another release. */
static void load_comgr(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "libamd_comgr.so", NULL);
    dlopen(path, RTLD_LAZY);
}

/* The headers beside the library are the ones that match it. */
static char *find_headers(const char *library_folder)
{
    g_autoptr(GPtrArray) roots = toolkit_roots(VENDOR_NVIDIA);
    g_ptr_array_insert(roots, 0, g_path_get_dirname(library_folder));
    g_ptr_array_add(roots, g_strdup("/usr"));
    for (unsigned i = 0; i < roots->len; i++) {
        g_autofree char *header = g_build_filename(roots->pdata[i], "include", "cuda_fp16.h", NULL);
        if (g_file_test(header, G_FILE_TEST_EXISTS))
            return g_path_get_dirname(header);
    }
    return NULL;
}

/* hiprtcVersion answers 9.0 in ROCm 5 and 6 alike; the release is in the library's file name. */
static char *name_hiprtc(const char *path, const Compiler *compiler)
{
    const char *suffix = g_strrstr(path, ".so.");
    const char *version = suffix ? suffix + strlen(".so.") : "";
    g_autofree char *digits = g_strndup(version, strspn(version, G_CSET_DIGITS "."));
    if (strchr(digits, '.') && !strchr(version, '/'))
        return g_strconcat("hiprtc ", digits, NULL);
    return g_strdup_printf("hiprtc of an unknown release (API %d.%d)", compiler->major,
                           compiler->minor);
}

const Compiler *compiler_load(Vendor vendor, const char *file, GError **error)
{
    static Compiler compiler;
    api.vendor = vendor;
    void *library = *file ? dlopen(file, RTLD_NOW) : open_installed(vendor);
    if (!library) {
        if (*file)
            backend_lacks(error, "%s", dlerror());
        else
            backend_lacks(error, "its run-time compiler, %s, is not installed",
                          kinds[vendor].libraries[0]);
        return NULL;
    }
    if (!resolve(library, error))
        return NULL;
    api.version(&compiler.major, &compiler.minor);

    Dl_info place = { .dli_fname = "" };
    dladdr((void *)api.version, &place);
    g_autofree char *path = realpath(place.dli_fname, NULL);
    g_autofree char *folder = g_path_get_dirname(path ? path : place.dli_fname);
    if (vendor == VENDOR_NVIDIA) {
        load_builtins(folder, &compiler);
        compiler.include_folder = find_headers(folder);
        compiler.name = g_strdup_printf("NVRTC %d.%d", compiler.major, compiler.minor);
    } else {
        if (*file)
            load_comgr(folder);
        compiler.name = name_hiprtc(path ? path : "", &compiler);
    }
    return &compiler;
}

/* CUDA 13 moved its C++ library into a subfolder. */
static const char *const include_subfolders[] = { "", "cccl" };

bool compiler_has_header(const Compiler *compiler, const char *name)
{
    for (size_t i = 0; compiler->include_folder && i < G_N_ELEMENTS(include_subfolders); i++) {
        g_autofree char *path =
            g_build_filename(compiler->include_folder, include_subfolders[i], name, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

/* The newest architecture that NVRTC knows and the device can run. */
int compiler_capability(const Context *context)
{
    int capability = context->device.capability, count = 0, best = 0;
    if (context->vendor == VENDOR_AMD || context->compile_only)
        return capability;
    api.architecture_count(&count);
    g_autofree int *known = g_new0(int, count + 1);
    api.architectures(known);
    for (int i = 0; i < count; i++) {
        if (known[i] <= capability)
            best = MAX(best, known[i]);
    }
    return best ? best : capability;
}

static GBytes *fetch(void *program, GetSize *get_size, GetText *get)
{
    size_t size = 0;
    get_size(program, &size);
    char *bytes = g_malloc0(size + 1);
    if (size)
        get(program, bytes);
    return g_bytes_new_take(bytes, size + 1);
}

/* A GPU newer than the compiler gets PTX, which its driver finishes. */
static bool needs_ptx(const Context *context)
{
    return compiler_capability(context) != context->device.capability;
}

void compiler_add_options(const Context *context, unsigned features, GPtrArray *options)
{
    const Compiler *compiler = context->compiler;
    const RuntimeDevice *device = &context->device;
    bool nvidia = api.vendor == VENDOR_NVIDIA;
    g_ptr_array_add(options, needs_ptx(context)
                                 ? g_strdup_printf("--gpu-architecture=compute_%d",
                                                   compiler_capability(context))
                                 : g_strdup_printf("--gpu-architecture=%s", device->architecture));
    if (!nvidia && device->wavefront == 64 && amd_default_wavefront(device->architecture) != 64)
        g_ptr_array_add(options, g_strdup("-mwavefrontsize64"));
    for (size_t i = 0; compiler->include_folder && i < G_N_ELEMENTS(include_subfolders); i++)
        g_ptr_array_add(
            options, g_strdup_printf("-I%s/%s", compiler->include_folder, include_subfolders[i]));
    if (features & FEATURE_BIT(FEATURE_UNOPTIMIZED))
        g_ptr_array_add(options, g_strdup(nvidia ? "--device-debug" : "-O0"));
    if (features & FEATURE_BIT(FEATURE_FAST_MATH))
        g_ptr_array_add(options, g_strdup(nvidia ? "--use_fast_math" : "-ffast-math"));
}

GBytes *compiler_run(const Context *context, const char *source, const GPtrArray *options,
                     const Native *native, GBytes **ptx, GError **error)
{
    const char *header = native ? native->header : NULL;
    const char *header_name = native ? native->header_name : NULL;
    void *program = NULL;
    int status = api.create(&program, source, "gpuconform.cu", header != NULL,
                            header ? &header : NULL, header ? &header_name : NULL);
    if (status == 0)
        status = api.compile(program, (int)options->len, (const char **)options->pdata);
    GBytes *code = NULL;
    if (status == 0) {
        code = needs_ptx(context) ? fetch(program, api.ptx_size, api.ptx)
                                  : fetch(program, api.code_size, api.code);
        if (ptx && api.ptx)
            *ptx = fetch(program, api.ptx_size, api.ptx);
    } else {
        g_autoptr(GBytes) log = program ? fetch(program, api.log_size, api.log) : NULL;
        g_autofree char *what = g_strdup_printf("%sCompileProgram failed: %s",
                                                kinds[api.vendor].prefix, api.status_name(status));
        backend_build_failed(error, what, log ? g_bytes_get_data(log, NULL) : NULL);
    }
    if (program)
        api.destroy(&program);
    return code;
}

GBytes *compiler_build(const Context *context, const Listing *listing, GBytes **ptx, GError **error)
{
    const Native *native = ((const Kernel *)listing->kernels->pdata[0])->native;
    g_autoptr(GBytes) code =
        compiler_run(context, listing->source, listing->options, native, ptx, error);
    /* A launch with the wrong number of arguments would read past the end of their list. */
    bool is_checked = context->compile_only || (native && !needs_ptx(context));
    return code && (!is_checked || object_check(context, listing, code, error))
               ? g_steal_pointer(&code)
               : NULL;
}
