/* The Vulkan backend, for version 1.1 and later. */
#pragma once

#include "backends/backend.h"

#include <vulkan/vulkan.h>

/* The features that a device has and that kernels may use, chained for vkCreateDevice. */
typedef struct {
    VkPhysicalDevice handle;
    VkPhysicalDeviceProperties properties;
    VkPhysicalDeviceFeatures2 features;
    VkPhysicalDevice16BitStorageFeatures storage16;
    VkPhysicalDevice8BitStorageFeatures storage8;
    VkPhysicalDeviceShaderFloat16Int8Features narrow_arithmetic;
    VkPhysicalDeviceShaderAtomicInt64Features atomic64;
    VkPhysicalDeviceShaderAtomicFloatFeaturesEXT atomic_float;
    VkPhysicalDeviceVariablePointersFeatures pointers;
    VkSubgroupFeatureFlags subgroup_operations; /* those that compute shaders may use */
    VkPhysicalDeviceFloatControlsProperties controls;
    uint32_t api_version;
    GPtrArray *extensions; /* those to enable */
    uint32_t queue_family;
} Physical;

struct Memory {
    VkBuffer buffer; /* an image has the next two instead */
    VkImage image;
    VkImageView view;
    VkDeviceMemory memory;
    void *mapped; /* NULL for device-local memory */
};

struct Context {
    const DeviceInfo *info;
    const Physical *physical;
    VkDevice device;
    VkQueue queue;
    VkCommandPool command_pool;
    VkCommandBuffer commands;
    VkFence fence;
    Memory *staging;
    Memory *uniforms;
    GHashTable *host_buffers; /* Memory, by its mapped address */
    VkSampler samplers[ADDRESS_COUNT];
};

/* Sets an error that names the call and the result, unless that is VK_SUCCESS. */
bool vulkan_check(VkResult result, const char *call, GError **error);
#define VULKAN_CALL(error, function, ...) vulkan_check(function(__VA_ARGS__), #function, error)

bool vulkan_accepts_driver(const char *file);
bool vulkan_find_drivers(GPtrArray *drivers, GError **error);
bool vulkan_probe(const char *driver, GPtrArray *devices, GError **error);
const Physical *vulkan_probed_device(unsigned index);
/* Fills in `physical`, whose handle and properties are set. */
DeviceInfo *vulkan_describe(Physical *physical, unsigned index, uint32_t api_version,
                            GError **error);
/* Whether the device has the atomic feature of that name. */
bool vulkan_has(const Physical *physical, const char *feature);

/* Commands recorded between these two run after all earlier ones, and are done on return. */
bool vulkan_begin(Context *context, GError **error);
bool vulkan_finish(Context *context, GError **error);

enum { VULKAN_STAGING_BYTES = 16 << 20, VULKAN_UNIFORM_BYTES = 64 << 10 };
Memory *vulkan_allocate_mapped(Context *context, size_t bytes, VkBufferUsageFlags usage,
                               GError **error);
Memory *vulkan_allocate(Context *context, size_t bytes, GError **error);
void vulkan_free_memory(Context *context, Memory *memory);
void *vulkan_allocate_host(Context *context, size_t bytes, GError **error);
void vulkan_free_host(Context *context, void *host);
bool vulkan_write(Context *context, Memory *memory, size_t offset, const void *from, size_t bytes,
                  GError **error);
bool vulkan_read(Context *context, Memory *memory, size_t offset, void *to, size_t bytes,
                 GError **error);

bool vulkan_allocate_for(Context *context, Memory *memory, VkMemoryRequirements needs, bool mapped,
                         GError **error);

bool vulkan_create_samplers(Context *context, GError **error);
Memory *vulkan_allocate_image(Context *context, ImageShape shape, GError **error);
bool vulkan_transfer_image(Context *context, Memory *image, ImageShape shape, void *host,
                           size_t pitch, bool to_device, GError **error);

MapNeed vulkan_map_need;
bool vulkan_check_support(Context *context, const Kernel *kernel, GError **error);
void vulkan_list(Context *context, CompileUnit *unit);

/* Compiles GLSL to validated SPIR-V, and adds nothing to it. */
GBytes *vulkan_compile_native(const char *source, GError **error);
/* The same, but every floating-point arithmetic instruction is decorated with NoContraction. The
 * module declares the float controls that `controlled` has, or none if that is NULL. */
GBytes *vulkan_compile_printed(const DeviceInfo *controlled, const char *source, GError **error);
GBytes *vulkan_assemble(const char *text, GError **error);
/* Validates for Vulkan 1.`minor`, where `minor` is from 1 to 3. */
bool vulkan_validate(GBytes *spirv, unsigned minor, const char *complaint, GError **error);

/* Sets the source, and the module or the refusal. The refusal is a skip where the module
 * needs what the device lacks. */
void vulkan_list_native(const Context *context, const Kernel *kernel, CompileUnit *unit);
/* Checks that the unit's valid module fits its kernel's declaration and the device. If it does,
 * sets the grid and the strides. If not, sets the refusal. */
bool vulkan_inspect(const Context *context, const Kernel *kernel, CompileUnit *unit);
/* Fails with a skip if the device cannot bind all of the kernel's buffers. */
bool vulkan_check_buffer_count(const Context *context, const Kernel *kernel, GError **error);

Binary *vulkan_build(Context *context, const CompileUnit *unit, GError **error);
GBytes *vulkan_save(Context *context, const CompileUnit *unit, Binary *binary, bool as_ptx,
                    GError **error);
Binary *vulkan_load(Context *context, const CompileUnit *unit, GBytes *saved, GError **error);
void vulkan_free_binary(Context *context, Binary *binary);
bool vulkan_dispatch(Context *context, Binary *binary, const Dispatch *dispatch, GError **error);
