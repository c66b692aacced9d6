/* Preloaded before HIP's runtime on a machine with no GPU: a gfx906 that has memory, and whose
 * kernels do nothing. The compiler in front of it is the real one. */
#include <stdlib.h>
#include <string.h>

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#pragma GCC visibility pop
#pragma GCC diagnostic ignored "-Wunused-parameter"

/* NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-*, readability-non-const-*) */
#define CALL(name, parameters, effect)                                                             \
    hipError_t name parameters                                                                     \
    {                                                                                              \
        (void)(effect);                                                                            \
        return hipSuccess;                                                                         \
    }

static const hipDeviceProp_t mock = {
    .name = "Mock",
    .gcnArchName = "gfx906",
    .totalGlobalMem = 1 << 30,
    .sharedMemPerBlock = 65536,
    .warpSize = 64,
    .maxThreadsPerBlock = 1024,
    .maxGridSize = { 65535, 65535, 65535 },
};

/* clang-format off */
CALL(hipInit, (unsigned flags), 0)
CALL(hipGetDeviceCount, (int *count), *count = 1)
CALL(hipGetDeviceProperties, (hipDeviceProp_t *properties, int number), *properties = mock)
CALL(hipDriverGetVersion, (int *version), *version = 1)
CALL(hipSetDevice, (int number), 0)
CALL(hipDeviceSynchronize, (void), 0)
CALL(hipModuleLoadData, (hipModule_t *module, const void *image), *module = NULL)
CALL(hipModuleGetFunction, (hipFunction_t *function, hipModule_t module, const char *name), *function = NULL)
CALL(hipMalloc, (void **address, size_t bytes), *address = malloc(bytes))
CALL(hipFree, (void *address), free(address))
CALL(hipMemcpy, (void *to, const void *from, size_t bytes, hipMemcpyKind kind), memcpy(to, from, bytes))
CALL(hipMallocArray, (hipArray_t *array, const hipChannelFormatDesc *format, size_t width, size_t height,
                      unsigned flags), *array = NULL)
CALL(hipMemcpy2DToArray, (hipArray_t to, size_t x, size_t y, const void *from, size_t pitch, size_t width,
                          size_t height, hipMemcpyKind kind), 0)
CALL(hipMemcpy2DFromArray, (void *to, size_t pitch, hipArray_const_t from, size_t x, size_t y, size_t width,
                            size_t height, hipMemcpyKind kind), 0)
CALL(hipCreateTextureObject, (hipTextureObject_t *texture, const hipResourceDesc *resource,
                              const hipTextureDesc *sampler, const struct hipResourceViewDesc *view), *texture = NULL)
CALL(hipModuleLaunchKernel, (hipFunction_t function, unsigned x, unsigned y, unsigned z, unsigned width,
                             unsigned height, unsigned depth, unsigned shared_bytes, hipStream_t stream,
                             void **pointers, void **block), 0)
/* NOLINTEND(misc-unused-parameters, readability-inconsistent-*, readability-non-const-*) */
