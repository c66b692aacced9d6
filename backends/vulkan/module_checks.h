/* Vulkan checks nothing of a module against its pipeline or its device, and a driver may do
 * anything with one that does not fit. So modules that the harness did not write are checked first.
 * What does not fit the kernel's arguments is a MISMATCH, and what the device lacks is a skip.
 */
#pragma once

#include "backends/vulkan/module.h"
#include "backends/vulkan/vulkan.h"

/* constants.c: gives the module and the plan the specialisation constants. */
bool vulkan_specialize(const NativeSetup *setup, Module *module, PipelinePlan *plan,
                       GError **error);

/* descriptors.c: whether the plan has each descriptor that the shader uses. Gives each the kind
 * that the shader declares, and fills the blocks that are given by member. */
bool vulkan_fit_descriptors(const Context *context, const Kernel *kernel, const Module *module,
                            PipelinePlan *plan, GError **error);
/* For CompileUnit.length_strides. */
uint32_t *vulkan_length_strides(const Kernel *kernel, const Module *module,
                                const PipelinePlan *plan);

/* image_checks.c: whether a descriptor's image fits an OpTypeImage. Sets its format. */
bool vulkan_fit_image(const Module *module, Instruction type, const char *name,
                      Descriptor *descriptor, GError **error);
/* Whether the device has the plan's images, and can filter them as its samplers ask. */
bool vulkan_check_images(const Physical *physical, PipelinePlan *plan, GError **error);

/* members.c: a number's bits in the type that the shader has for `what`. */
bool vulkan_convert_number(const Literal *number, Dtype type, const char *what, uint64_t *bits,
                           GError **error);
/* The bytes of a variable that is a block, or of one element if it is an array of them. */
GBytes *vulkan_fill_block(const DeviceInfo *info, const Module *module, Instruction variable,
                          const Literal *value, GError **error);

/* scalars.c: whether a variable of push constants, or a uniform block, fits the kernel's scalars.
 */
bool vulkan_check_scalars(const Kernel *kernel, const Module *module, Instruction variable,
                          PipelinePlan *plan, GError **error);

/* limits.c: whether the device has room for the work-group memory, and for a block. */
bool vulkan_check_shared_memory(const Context *context, const Module *module, GError **error);
bool vulkan_check_block_size(const DeviceInfo *info, uint64_t bytes, bool is_pushed,
                             GError **error);

/* matrices.c: whether the device has the module's cooperative matrices, for that local size along
 * x and that size of subgroup. */
bool vulkan_check_matrices(const Physical *physical, const Module *module, uint32_t group_width,
                           uint32_t subgroup, GError **error);
