/* The Vulkan features and extensions that gpuconform enables wherever a device has them. The
 * backend and the writer of reproducers both read this table, so it needs no Vulkan header. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The number of members of the largest structure of features, VkPhysicalDeviceFeatures. */
enum { MAX_FEATURES = 55 };

/* An extension, and its structure of features if it has one. After sType and pNext such a structure
 * holds only VkBool32s, so its sType and their order describe it fully. That is how structures are
 * used which the installed headers are too old to declare. */
typedef struct {
    const char *extension; /* NULL for what Vulkan 1.0 has */
    unsigned core;         /* the minor version of Vulkan that took it in, or 0 */
    const char *structure; /* its name after VkPhysicalDevice, or NULL */
    uint32_t type;         /* its sType */
    /* The members in order. One that is NULL stays off. */
    const char *features[MAX_FEATURES];
} FeatureSet;

/* The first is VkPhysicalDeviceFeatures2. */
extern const FeatureSet vulkan_feature_sets[];
extern const size_t vulkan_feature_set_count;
