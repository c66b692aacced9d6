/* HIP's runtime, on its AMD or its NVIDIA platform as configure chose. */
#include "backends/rtc/rtc.h"

#include <hip/hip_runtime_api.h>
#include <hip/hip_version.h>

/* On AMD's platform, only ROCm 6 and later offer surface objects to C. */
#if defined __HIP_PLATFORM_NVIDIA__ || HIP_VERSION_MAJOR >= 6
#define HAS_SURFACES 1
#else
#define HAS_SURFACES 0
#endif

static const char *status_name(int status)
{
    return hipGetErrorName((hipError_t)status);
}

static bool start(int *device_count, GError **error)
{
    hipError_t status = hipGetDeviceCount(device_count);
    if (status == hipErrorNoDevice || status == hipErrorInsufficientDriver)
        return backend_lacks(error, "the runtime finds no device (%s)", status_name(status));
    if (status == hipSuccess)
        status = hipInit(0);
    if (status != hipSuccess)
        g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_CALL, "starting the runtime failed: %s",
                    status_name(status));
    return status == hipSuccess;
}

static int describe(int index, RuntimeDevice *device)
{
    hipDeviceProp_t properties = { 0 };
    hipError_t status = hipGetDeviceProperties(&properties, index);
    g_strlcpy(device->name, properties.name, sizeof device->name);
    device->max_group_size = properties.maxThreadsPerBlock;
    memcpy(device->max_groups, properties.maxGridSize, sizeof device->max_groups);
    device->max_shared_bytes = (int)properties.sharedMemPerBlock;
    device->wavefront = properties.warpSize;
    device->memory_bytes = properties.totalGlobalMem;
    if (runtime.vendor == VENDOR_NVIDIA) {
        device->capability = 10 * properties.major + properties.minor;
        g_snprintf(device->architecture, sizeof device->architecture, "sm_%d", device->capability);
    } else {
        g_strlcpy(device->architecture, properties.gcnArchName, sizeof device->architecture);
    }
    return status ? status : hipDriverGetVersion(&device->driver_version);
}

static int select_device(int index)
{
    /* On NVIDIA the module calls need a context, which freeing nothing makes. */
    hipError_t status = hipSetDevice(index);
    return status ? status : hipFree(NULL);
}

static int load(void **module, const void *image)
{
    hipModule_t loaded = NULL;
    hipError_t status = hipModuleLoadData(&loaded, image);
    *module = loaded;
    return status;
}

static int unload(void *module)
{
    return hipModuleUnload(module);
}

static int find(void **function, void *module, const char *name)
{
    hipFunction_t found = NULL;
    hipError_t status = hipModuleGetFunction(&found, module, name);
    *function = found;
    return status;
}

static int allocate(uint64_t *address, size_t bytes)
{
    void *pointer = NULL;
    hipError_t status = hipMalloc(&pointer, bytes);
    *address = (uintptr_t)pointer;
    return status;
}

static int release(uint64_t address)
{
    return hipFree((void *)(uintptr_t)address);
}

static int allocate_host(void **host, size_t bytes)
{
    return hipHostMalloc(host, bytes, hipHostMallocDefault);
}

static int release_host(void *host)
{
    return hipHostFree(host);
}

static int write_memory(uint64_t to, const void *from, size_t bytes)
{
    return hipMemcpy((void *)(uintptr_t)to, from, bytes, hipMemcpyHostToDevice);
}

static int read_memory(void *to, uint64_t from, size_t bytes)
{
    return hipMemcpy(to, (const void *)(uintptr_t)from, bytes, hipMemcpyDeviceToHost);
}

static int launch(void *function, const LaunchShape *shape, void **pointers, void *packed,
                  size_t packed_bytes)
{
    void *extra[] = { HIP_LAUNCH_PARAM_BUFFER_POINTER, packed, HIP_LAUNCH_PARAM_BUFFER_SIZE,
                      &packed_bytes, HIP_LAUNCH_PARAM_END };
    return hipModuleLaunchKernel(function, shape->groups[0], shape->groups[1], shape->groups[2],
                                 shape->group[0], shape->group[1], shape->group[2],
                                 shape->shared_bytes, NULL, pointers, pointers ? NULL : extra);
}

static int synchronize(void)
{
    return hipDeviceSynchronize();
}

static int create_image(RuntimeImage *image, ImageShape shape)
{
    static const int modes[ADDRESS_COUNT] = { hipAddressModeBorder, hipAddressModeClamp,
                                              hipAddressModeWrap, hipAddressModeMirror };
    bool is_unorm = shape.texels == TEXELS_UNORM8;
    int bits = (int)texel_bytes(shape.texels) * 2;
    hipChannelFormatDesc format = { bits, bits, bits, bits,
                                    is_unorm ? hipChannelFormatKindUnsigned
                                             : hipChannelFormatKindFloat };
    hipResourceDesc resource;
    memset(&resource, 0, sizeof resource);
    resource.resType = hipResourceTypeArray;
    hipError_t status = hipMallocArray(&resource.res.array.array, &format, shape.width,
                                       shape.height, hipArraySurfaceLoadStore);
    if (status)
        return status;
    image->array = resource.res.array.array;
#if HAS_SURFACES
    hipSurfaceObject_t surface = 0;
    status = hipCreateSurfaceObject(&surface, &resource);
    image->surface = (uintptr_t)surface;
#endif
    for (Address address = 0; !status && address < ADDRESS_COUNT; address++) {
        hipTextureDesc sampler = {
            .addressMode = { modes[address], modes[address], modes[address] },
            .filterMode = hipFilterModePoint,
            .readMode = is_unorm ? hipReadModeNormalizedFloat : hipReadModeElementType,
            .normalizedCoords = address >= ADDRESS_REPEAT,
        };
        hipTextureObject_t texture = 0;
        status = hipCreateTextureObject(&texture, &resource, &sampler, NULL);
        image->textures[address] = (uintptr_t)texture;
    }
    return status;
}

static void release_image(const RuntimeImage *image)
{
    for (Address address = 0; address < ADDRESS_COUNT && image->textures[address]; address++)
        hipDestroyTextureObject((hipTextureObject_t)image->textures[address]);
#if HAS_SURFACES
    if (image->surface)
        hipDestroySurfaceObject((hipSurfaceObject_t)image->surface);
#endif
    if (image->array)
        hipFreeArray(image->array);
}

static int transfer_image(const RuntimeImage *image, ImageShape shape, void *host, size_t pitch,
                          bool to_device)
{
    size_t row = (size_t)shape.width * texel_bytes(shape.texels);
    if (to_device)
        return hipMemcpy2DToArray(image->array, 0, 0, host, pitch, row, shape.height,
                                  hipMemcpyHostToDevice);
    return hipMemcpy2DFromArray(host, pitch, image->array, 0, 0, row, shape.height,
                                hipMemcpyDeviceToHost);
}

const Runtime runtime = {
    .language = LANGUAGE_HIP,
#ifdef __HIP_PLATFORM_NVIDIA__
    .vendor = VENDOR_NVIDIA,
#else
    .vendor = VENDOR_AMD,
#endif
    .has_surfaces = HAS_SURFACES,
    .start = start,
    .status_name = status_name,
    .describe = describe,
    .select = select_device,
    .load = load,
    .unload = unload,
    .find = find,
    .allocate = allocate,
    .release = release,
    .allocate_host = allocate_host,
    .release_host = release_host,
    .write = write_memory,
    .read = read_memory,
    .launch = launch,
    .synchronize = synchronize,
    .create_image = create_image,
    .release_image = release_image,
    .transfer_image = transfer_image,
};
