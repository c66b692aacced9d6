/* Vulkan checks nothing of a module against its pipeline or its device, and a driver may do
 * anything with one that does not fit. So modules that the harness did not write are checked first.
 * What does not fit the kernel's arguments is a MISMATCH, and what the device lacks is a skip.
 */
#pragma once

#include "backends/vulkan/module.h"
#include "backends/vulkan/vulkan.h"

/* descriptors.c: whether each descriptor that the shader uses is among the kernel's arguments. */
bool vulkan_check_descriptors(const Kernel *kernel, const Module *module, GError **error);
/* For CompileUnit.length_strides. */
uint32_t *vulkan_length_strides(const Kernel *kernel, const Module *module);

/* scalars.c: whether a variable of push constants, or a uniform block, fits the kernel's scalars.
 */
bool vulkan_check_scalars(const Kernel *kernel, const Module *module, Instruction variable,
                          GError **error);

/* limits.c: whether the device has room for the work-group memory. */
bool vulkan_check_shared_memory(const Context *context, const Module *module, GError **error);

/* matrices.c: whether the device has the module's cooperative matrices, for that local size along
 * x. */
bool vulkan_check_matrices(const Physical *physical, const Module *module, uint32_t group_width,
                           GError **error);
