/* Preloaded between the Vulkan backend and the real loader, as environment variables say:
 *   FAULT=lose-device  the device is lost once it runs a shader that holds OpFRem
 *   FAULT=crash-build  the process aborts when it is given a shader
 *   FAULT=drop-launch  no shader runs
 *   FAULT=minimal      it has Vulkan 1.1, no 16- or 64-bit integers, no f64, and small limits
 *   FAULT=plain-memory a storage buffer can have no other usage than transfers
 *   FAULT=fail-query   its extensions cannot be listed
 *   SAVE_SPIRV=FILE    each shader is written there, replacing the last */
#include <dlfcn.h>
#include <glib.h>
#include <stdbool.h>
#include <vulkan/vulkan.h>

#define EXPORT __attribute__((visibility("default")))
#define REAL(name) ((PFN_##name)dlsym(dlopen("libvulkan.so.1", RTLD_LAZY), #name))

enum { SPIRV_HEADER_WORDS = 5, OP_FREM = 140 };

static bool has_remainder, is_lost;

static bool is_fault(const char *name)
{
    return g_strcmp0(g_getenv("FAULT"), name) == 0;
}

EXPORT VkResult vkCreateBuffer(VkDevice device, const VkBufferCreateInfo *pCreateInfo,
                               const VkAllocationCallbacks *pAllocator, VkBuffer *pBuffer)
{
    VkBufferUsageFlags usage =
        pCreateInfo->usage &
        ~(VkBufferUsageFlags)(VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT);
    if (is_fault("plain-memory") && usage & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT &&
        usage != VK_BUFFER_USAGE_STORAGE_BUFFER_BIT)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return REAL(vkCreateBuffer)(device, pCreateInfo, pAllocator, pBuffer);
}

EXPORT VkResult vkCreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *pCreateInfo,
                                     const VkAllocationCallbacks *pAllocator,
                                     VkShaderModule *pShaderModule)
{
    const uint32_t *words = pCreateInfo->pCode;
    if (is_fault("crash-build"))
        abort();
    has_remainder = false;
    for (size_t i = SPIRV_HEADER_WORDS; i < pCreateInfo->codeSize / 4; i += words[i] >> 16)
        has_remainder |= (words[i] & 0xffff) == OP_FREM;
    if (g_getenv("SAVE_SPIRV"))
        g_file_set_contents(g_getenv("SAVE_SPIRV"), (const char *)words,
                            (gssize)pCreateInfo->codeSize, NULL);
    return REAL(vkCreateShaderModule)(device, pCreateInfo, pAllocator, pShaderModule);
}

EXPORT void vkCmdDispatch(VkCommandBuffer commandBuffer, uint32_t groupCountX, uint32_t groupCountY,
                          uint32_t groupCountZ)
{
    is_lost |= has_remainder && is_fault("lose-device");
    if (!is_fault("drop-launch"))
        REAL(vkCmdDispatch)(commandBuffer, groupCountX, groupCountY, groupCountZ);
}

EXPORT VkResult vkWaitForFences(VkDevice device, uint32_t fenceCount, const VkFence *pFences,
                                VkBool32 waitAll, uint64_t timeout)
{
    VkResult result = REAL(vkWaitForFences)(device, fenceCount, pFences, waitAll, timeout);
    return is_lost ? VK_ERROR_DEVICE_LOST : result;
}

EXPORT VkResult vkEnumerateDeviceExtensionProperties(VkPhysicalDevice physicalDevice,
                                                     const char *pLayerName,
                                                     uint32_t *pPropertyCount,
                                                     VkExtensionProperties *pProperties)
{
    return is_fault("fail-query") ? VK_ERROR_UNKNOWN
                                  : REAL(vkEnumerateDeviceExtensionProperties)(
                                        physicalDevice, pLayerName, pPropertyCount, pProperties);
}

EXPORT void vkGetPhysicalDeviceProperties(VkPhysicalDevice physicalDevice,
                                          VkPhysicalDeviceProperties *pProperties)
{
    REAL(vkGetPhysicalDeviceProperties)(physicalDevice, pProperties);
    if (!is_fault("minimal"))
        return;
    pProperties->apiVersion = VK_API_VERSION_1_1;
    pProperties->limits.maxComputeWorkGroupInvocations = 128;
    /* Far below any real limit, so that small launches are folded into all three axes. */
    for (int axis = 0; axis < 3; axis++)
        pProperties->limits.maxComputeWorkGroupCount[axis] = 23;
}

EXPORT void vkGetPhysicalDeviceFeatures2(VkPhysicalDevice physicalDevice,
                                         VkPhysicalDeviceFeatures2 *pFeatures)
{
    REAL(vkGetPhysicalDeviceFeatures2)(physicalDevice, pFeatures);
    if (is_fault("minimal"))
        pFeatures->features = (VkPhysicalDeviceFeatures){ 0 };
}
