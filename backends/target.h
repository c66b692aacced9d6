/* The architectures that --target names. This code calls no compiler, so the supervisor may use it.
 */
#pragma once

#include "backends/target_driver.h"

typedef enum { VENDOR_NVIDIA, VENDOR_AMD } Vendor;

typedef struct {
    const char *backend, *module;
    /* As the compiler takes it, such as sm_90a or gfx90a:sramecc+:xnack-; or else as it was typed.
     */
    char architecture[64];
    const TargetDriver *driver; /* NULL unless a Vulkan or OpenCL driver compiles for it */
    /* These are only for TARGET_MODULE. */
    Vendor vendor;
    unsigned wavefront; /* the lanes of a wavefront or warp */
} Target;

/* The module that turns a target of hiprtc or NVRTC into a device. The string that names its driver
 * is the target's text, a space, and then the compiler's library if one was chosen. */
#define TARGET_MODULE "target"
/* The name of the target "metal", of its backend and of its module. */
#define METAL_MODULE "metal"

/* Fails with a G_OPTION_ERROR. */
bool target_parse(const char *text, Target *target, GError **error);
/* Whether a --driver file can compile for the target. */
bool target_accepts(const Target *target, const char *file);
/* The words from which the device's id is made. They differ for any two different targets. */
char *target_family(const Target *target);

/* Whether a --driver file is this vendor's run-time compiler. */
bool vendor_accepts(Vendor vendor, const char *file);

/* These return a mask of the wavefront sizes that an AMD architecture has, and its default size. */
unsigned amd_wavefronts(const char *architecture);
unsigned amd_default_wavefront(const char *architecture);
