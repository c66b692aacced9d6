/* What a device must have for each capability and extension of SPIR-V that a compute shader can
 * use. This follows the Vulkan specification's appendix "Vulkan Environment for SPIR-V". */
#pragma once

#include <stdint.h>

typedef struct {
    const char *name;
    /* Names that vulkan_has takes, of which any one is enough, with " or " between them. It is NULL
     * where the module's instructions decide, or where every device will do. */
    const char *needs;
    uint32_t number; /* of a capability */
} Declaration;

/* Each ends with an empty row. */
extern const Declaration vulkan_capabilities[], vulkan_spirv_extensions[];

/* Each returns NULL for what its table lacks. */
const Declaration *vulkan_find_capability(uint32_t number);
const Declaration *vulkan_find_declaration(const Declaration *table, const char *name);
