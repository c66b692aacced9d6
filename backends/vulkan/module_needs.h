/* What a SPIR-V module needs of a Vulkan device, whoever wrote it. */
#pragma once

#include "backends/vulkan/module.h"

/* Each text is interned. */
typedef struct {
    const char *cause; /* what the module declares or uses */
    const char *needs; /* as vulkan_has takes it; NULL if gpuconform does not know the cause */
} ModuleNeed;

/* An array of ModuleNeed, in which no `needs` stands twice. */
GArray *module_needs(const Module *module);

/* Whether Vulkan lets the module run only in a pipeline that asks for full subgroups. */
bool module_needs_full_subgroups(const Module *module);
