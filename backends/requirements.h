/* The extensions and architectures that a user's kernel requires by name. */
#pragma once

#include "backends/backend.h"

/* The languages of the API that a name belongs to, as a mask; or 0 if it is no requirement's name.
 * The names are cl_..., __opencl_c_..., "OpenCL 2.0" and "OpenCL C 2.0"; VK_..., "Vulkan 1.2" and
 * vulkan:FEATURE; sm_80 and sm_90a; and gfx90a and gfx11*. */
unsigned requirement_languages(const char *name);

/* Fails with a skip if the kernel has requirements, and all are of other APIs than the device's. A
 * backend's check_support then looks at those of its own API. */
bool requirements_suit_api(const DeviceInfo *info, const Kernel *kernel, GError **error);

/* Fails with MISMATCH if a requirement is not `offered`, which ends with NULL, but is one slip of
 * the keyboard from a name that is. Real names differ by more than that, or in a number. */
bool requirements_are_spelled(const Kernel *kernel, const char *const *offered, GError **error);

/* Fails with a skip that names the first of the language's requirements that `has` denies. */
typedef bool HasRequirement(Context *context, const char *name);
bool requirements_met(Context *context, const Kernel *kernel, Language language,
                      HasRequirement *has, GError **error);
