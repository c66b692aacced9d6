#include "backends/hip/platform.h"

#include "backends/rtc/toolkit.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <unistd.h>

static const char no_device[] = "the runtime finds no device (hipErrorNoDevice)";

#ifdef __HIP_PLATFORM_NVIDIA__

const HipApi *hip_load(const char *chosen_compiler G_GNUC_UNUSED, GError **error)
{
    /* HIP has no status for this, and would report an unknown error. */
    if (cuInit(0) == CUDA_ERROR_STUB_LIBRARY) {
        cuda_lacks_real_driver(error);
        return NULL;
    }
#define INLINE_FUNCTION(name) .name = (name),
    static const HipApi api = { HIP_FUNCTIONS(INLINE_FUNCTION) INLINE_FUNCTION(
        hipCreateSurfaceObject) INLINE_FUNCTION(hipDestroySurfaceObject) };
    return &api;
}

char *hip_compiler_file(const char *chosen_compiler, GError **error G_GNUC_UNUSED)
{
    return g_strdup(chosen_compiler);
}

void hip_explain_no_device(GError **error)
{
    skip_because(error, SKIP_DEVICE, "%s", no_device);
}

hipError_t hip_describe_platform(int index, RuntimeDevice *device)
{
    int major = 0, minor = 0;
    hipError_t status =
        hipDeviceGetAttribute(&major, hipDeviceAttributeComputeCapabilityMajor, index);
    if (!status)
        status = hipDeviceGetAttribute(&minor, hipDeviceAttributeComputeCapabilityMinor, index);
    runtime_device_set_capability(device, 10 * major + minor);
    return status;
}

#else

/* ROCm 6 rearranged hipDeviceProp_t, and gave the function that fills the new one a new name. No
 * attribute gives the architecture, so that one member is read by its offset. */
typedef struct {
    const char *function;
    size_t architecture_offset;
} PropertiesLayout;

static const PropertiesLayout rocm5_layout = { "hipGetDeviceProperties", 396 };
static const PropertiesLayout rocm6_layout = { "hipGetDevicePropertiesR0600", 1160 };

static HipApi api;
static char *runtime_path;
static const PropertiesLayout *layout;
static hipError_t (*get_properties)(void *properties, int index);

const HipApi *hip_load(const char *chosen_compiler, GError **error)
{
    g_autofree char *beside = rocm_sibling(chosen_compiler, "libamdhip64");
    void *library = rocm_open_runtime(beside, error);
    if (!library)
        return NULL;
    runtime_path = library_path(library);

    /* As in a program that is linked with the runtime, a preloaded tracer gets the calls first. */
    bool is_rocm5 = !dlsym(RTLD_DEFAULT, rocm6_layout.function);
    layout = is_rocm5 ? &rocm5_layout : &rocm6_layout;
    const Symbol symbols[] = { { &get_properties, layout->function },
                               HIP_FUNCTIONS(LIBRARY_SYMBOL) };
    const Symbol surfaces[] = { LIBRARY_SYMBOL(hipCreateSurfaceObject)
                                    LIBRARY_SYMBOL(hipDestroySurfaceObject) };
    bool resolved =
        library_resolve(RTLD_DEFAULT, runtime_path, symbols, G_N_ELEMENTS(symbols), error) &&
        (is_rocm5 ||
         library_resolve(RTLD_DEFAULT, runtime_path, surfaces, G_N_ELEMENTS(surfaces), error));
    return resolved ? &api : NULL;
}

char *hip_compiler_file(const char *chosen_compiler, GError **error)
{
    g_autofree char *beside = rocm_sibling(chosen_compiler, "libamdhip64");
    if (!*chosen_compiler || beside)
        return g_strdup(beside ? chosen_compiler : runtime_path);
    g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_CALL,
                "%s has no libamdhip64 of its release beside it, and a GPU can only be tested with "
                "a runtime and a compiler from one installation",
                chosen_compiler);
    return NULL;
}

/* Linux's amdkfd driver lists each CPU and GPU as a node, and only a GPU has SIMD units. It does
 * not let a job read the nodes of GPUs that were given to other jobs. */
static bool kernel_lists_gpu(void)
{
    bool found = false;
    for (unsigned node = 0; !found; node++) {
        g_autofree char *path =
            g_strdup_printf("/sys/class/kfd/kfd/topology/nodes/%u/properties", node);
        FILE *properties = fopen(path, "r");
        if (!properties)
            break;
        for (char line[128]; fgets(line, sizeof line, properties);)
            found |= g_str_has_prefix(line, "simd_count ") && !g_str_equal(line, "simd_count 0\n");
        fclose(properties);
    }
    return found;
}

static bool user_hides_devices(void)
{
    return g_getenv("HIP_VISIBLE_DEVICES") || g_getenv("ROCR_VISIBLE_DEVICES") ||
           g_getenv("CUDA_VISIBLE_DEVICES") || g_getenv("GPU_DEVICE_ORDINAL");
}

/* The runtime also answers hipErrorNoDevice when it fails to start, so the kernel is asked too. A
 * container that was given no GPU sees the host's nodes, but has no /dev/kfd. */
void hip_explain_no_device(GError **error)
{
    int refusal = access("/dev/kfd", R_OK | W_OK) == 0 ? 0 : errno;
    if (refusal == ENOENT || user_hides_devices() || !kernel_lists_gpu())
        skip_because(error, SKIP_DEVICE, "%s", no_device);
    else if (refusal)
        g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_CALL,
                    "the machine has an AMD GPU, but /dev/kfd cannot be opened (%s); on most "
                    "systems the user must be in the group 'render'; set HIP_VISIBLE_DEVICES=-1 to "
                    "leave the GPU untested",
                    g_strerror(refusal));
    else
        g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_CALL,
                    "the machine has an AMD GPU, but %s finds no device; set ROCM_PATH to a "
                    "release that supports it, or HIP_VISIBLE_DEVICES=-1 to leave it untested",
                    runtime_path);
}

hipError_t hip_describe_platform(int index, RuntimeDevice *device)
{
    /* The structure has 792 bytes in ROCm 5, and 1472 in ROCm 6 and 7. */
    _Alignas(uint64_t) char properties[4096] = { 0 };
    int has_images = 0;
    hipError_t status = get_properties(properties, index);
    if (!status)
        status = api.hipDeviceGetAttribute(&has_images, hipDeviceAttributeImageSupport, index);
    g_strlcpy(device->architecture, properties + layout->architecture_offset,
              sizeof device->architecture);
    device->lacks_images = !has_images;
    return status;
}

#endif
