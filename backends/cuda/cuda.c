/* CUDA's driver API. It is loaded by name, so that a machine without it gets a plain reason. */
#include "backends/rtc/rtc.h"

#include <cuda.h>
#include <dlfcn.h>

#define FUNCTIONS(X)                                                                               \
    X(cuInit)                                                                                      \
    X(cuGetErrorName)                                                                              \
    X(cuDriverGetVersion)                                                                          \
    X(cuDeviceGetCount)                                                                            \
    X(cuDeviceGet)                                                                                 \
    X(cuDeviceGetName)                                                                             \
    X(cuDeviceGetAttribute)                                                                        \
    X(cuDeviceTotalMem)                                                                            \
    X(cuDevicePrimaryCtxRetain)                                                                    \
    X(cuCtxSetCurrent)                                                                             \
    X(cuStreamSynchronize)                                                                         \
    X(cuModuleLoadData)                                                                            \
    X(cuModuleUnload)                                                                              \
    X(cuModuleGetFunction)                                                                         \
    X(cuMemAlloc)                                                                                  \
    X(cuMemFree)                                                                                   \
    X(cuMemAllocHost)                                                                              \
    X(cuMemFreeHost)                                                                               \
    X(cuMemcpyHtoD)                                                                                \
    X(cuMemcpyDtoH)                                                                                \
    X(cuArray3DCreate)                                                                             \
    X(cuArrayDestroy)                                                                              \
    X(cuMemcpy2D)                                                                                  \
    X(cuTexObjectCreate)                                                                           \
    X(cuTexObjectDestroy)                                                                          \
    X(cuSurfObjectCreate)                                                                          \
    X(cuSurfObjectDestroy)                                                                         \
    X(cuLaunchKernel)

/* cuda.h renames functions to their current versions, in the members and the strings alike. */
#define MEMBER(name) __typeof__(name) *(name);
static struct {
    FUNCTIONS(MEMBER)
} driver;

static const char *status_name(int status)
{
    const char *name = NULL;
    driver.cuGetErrorName((CUresult)status, &name);
    return name ? name : "error";
}

static bool start(int *device_count, GError **error)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW);
    if (!library)
        return backend_lacks(error, "NVIDIA's driver is not installed: %s", dlerror());
#define SYMBOL(name) { &driver.name, G_STRINGIFY(name) },
    const struct {
        void *slot;
        const char *name;
    } symbols[] = { FUNCTIONS(SYMBOL) };
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            return backend_lacks(error, "NVIDIA's driver lacks %s", symbols[i].name);
        memcpy(symbols[i].slot, &address, sizeof address);
    }

    CUresult status = driver.cuInit(0);
    if (status == CUDA_SUCCESS)
        status = driver.cuDeviceGetCount(device_count);
    if (status == CUDA_ERROR_NO_DEVICE || status == CUDA_ERROR_STUB_LIBRARY)
        return backend_lacks(error, "the driver finds no device (%s)", status_name(status));
    if (status != CUDA_SUCCESS)
        g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_CALL, "cuInit failed: %s",
                    status_name(status));
    return status == CUDA_SUCCESS;
}

static int describe(int index, RuntimeDevice *device)
{
    int major = 0, minor = 0;
    const struct {
        int *value;
        CUdevice_attribute attribute;
    } queries[] = {
        { &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR },
        { &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR },
        { &device->max_group_size, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK },
        { &device->wavefront, CU_DEVICE_ATTRIBUTE_WARP_SIZE },
        { &device->max_groups[0], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X },
        { &device->max_groups[1], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y },
        { &device->max_groups[2], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z },
        { &device->max_shared_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK },
    };
    CUdevice handle;
    CUresult status = driver.cuDeviceGet(&handle, index);
    for (size_t i = 0; !status && i < G_N_ELEMENTS(queries); i++)
        status = driver.cuDeviceGetAttribute(queries[i].value, queries[i].attribute, handle);
    if (!status)
        status = driver.cuDeviceGetName(device->name, sizeof device->name - 1, handle);
    if (!status)
        status = driver.cuDeviceTotalMem(&device->memory_bytes, handle);
    if (!status)
        status = driver.cuDriverGetVersion(&device->driver_version);
    device->capability = 10 * major + minor;
    g_snprintf(device->architecture, sizeof device->architecture, "sm_%d", device->capability);
    return status;
}

static int select_device(int index)
{
    CUdevice handle;
    CUcontext context;
    CUresult status = driver.cuDeviceGet(&handle, index);
    if (!status)
        status = driver.cuDevicePrimaryCtxRetain(&context, handle);
    return status ? status : driver.cuCtxSetCurrent(context);
}

static int load(void **module, const void *image)
{
    CUmodule loaded = NULL;
    CUresult status = driver.cuModuleLoadData(&loaded, image);
    *module = loaded;
    return status;
}

static int unload(void *module)
{
    return driver.cuModuleUnload(module);
}

static int find(void **function, void *module, const char *name)
{
    CUfunction found = NULL;
    CUresult status = driver.cuModuleGetFunction(&found, module, name);
    *function = found;
    return status;
}

static int allocate(uint64_t *address, size_t bytes)
{
    CUdeviceptr pointer = 0;
    CUresult status = driver.cuMemAlloc(&pointer, bytes);
    *address = pointer;
    return status;
}

static int release(uint64_t address)
{
    return driver.cuMemFree(address);
}

static int allocate_host(void **host, size_t bytes)
{
    return driver.cuMemAllocHost(host, bytes);
}

static int release_host(void *host)
{
    return driver.cuMemFreeHost(host);
}

static int write_memory(uint64_t to, const void *from, size_t bytes)
{
    return driver.cuMemcpyHtoD(to, from, bytes);
}

static int read_memory(void *to, uint64_t from, size_t bytes)
{
    return driver.cuMemcpyDtoH(to, from, bytes);
}

static int launch(void *function, const LaunchShape *shape, void **pointers, void *packed,
                  size_t packed_bytes)
{
    void *extra[] = { CU_LAUNCH_PARAM_BUFFER_POINTER, packed, CU_LAUNCH_PARAM_BUFFER_SIZE,
                      &packed_bytes, CU_LAUNCH_PARAM_END };
    return driver.cuLaunchKernel(function, shape->groups[0], shape->groups[1], shape->groups[2],
                                 shape->group[0], shape->group[1], shape->group[2],
                                 shape->shared_bytes, NULL, pointers, pointers ? NULL : extra);
}

static int synchronize(void)
{
    return driver.cuStreamSynchronize(NULL);
}

static int create_image(RuntimeImage *image, ImageShape shape)
{
    static const CUarray_format formats[TEXELS_COUNT] = { CU_AD_FORMAT_FLOAT, CU_AD_FORMAT_HALF,
                                                          CU_AD_FORMAT_UNSIGNED_INT8 };
    static const CUaddress_mode modes[ADDRESS_COUNT] = {
        CU_TR_ADDRESS_MODE_BORDER,
        CU_TR_ADDRESS_MODE_CLAMP,
        CU_TR_ADDRESS_MODE_WRAP,
        CU_TR_ADDRESS_MODE_MIRROR,
    };
    CUDA_ARRAY3D_DESCRIPTOR layout = { shape.width, shape.height,
                                       0,           formats[shape.texels],
                                       4,           CUDA_ARRAY3D_SURFACE_LDST };
    CUDA_RESOURCE_DESC resource;
    memset(&resource, 0, sizeof resource);
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    CUresult status = driver.cuArray3DCreate(&resource.res.array.hArray, &layout);
    if (status)
        return status;
    image->array = resource.res.array.hArray;
    CUsurfObject surface = 0;
    status = driver.cuSurfObjectCreate(&surface, &resource);
    image->surface = surface;
    for (Address address = 0; !status && address < ADDRESS_COUNT; address++) {
        CUDA_TEXTURE_DESC sampler = {
            .addressMode = { modes[address], modes[address], modes[address] },
            .filterMode = CU_TR_FILTER_MODE_POINT,
            .flags = address >= ADDRESS_REPEAT ? CU_TRSF_NORMALIZED_COORDINATES : 0,
        };
        CUtexObject texture = 0;
        status = driver.cuTexObjectCreate(&texture, &resource, &sampler, NULL);
        image->textures[address] = texture;
    }
    return status;
}

static void release_image(const RuntimeImage *image)
{
    for (Address address = 0; address < ADDRESS_COUNT && image->textures[address]; address++)
        driver.cuTexObjectDestroy(image->textures[address]);
    if (image->surface)
        driver.cuSurfObjectDestroy(image->surface);
    if (image->array)
        driver.cuArrayDestroy(image->array);
}

static int transfer_image(const RuntimeImage *image, ImageShape shape, void *host, size_t pitch,
                          bool to_device)
{
    /* Each side's memory type says which of its fields counts. */
    CUDA_MEMCPY2D copy = {
        .srcMemoryType = to_device ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_ARRAY,
        .srcHost = host,
        .srcArray = image->array,
        .srcPitch = pitch,
        .dstMemoryType = to_device ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_HOST,
        .dstHost = host,
        .dstArray = image->array,
        .dstPitch = pitch,
        .WidthInBytes = (size_t)shape.width * texel_bytes(shape.texels),
        .Height = shape.height,
    };
    return driver.cuMemcpy2D(&copy);
}

const Runtime runtime = {
    .language = LANGUAGE_CUDA,
    .vendor = VENDOR_NVIDIA,
    .has_surfaces = true,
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
