/* Architectures as --target names them. Calls no compiler, so the supervisor uses it too. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum { VENDOR_NVIDIA, VENDOR_AMD } Vendor;

typedef struct {
    Vendor vendor;
    char architecture[64]; /* as the compiler takes it: sm_90a, gfx90a:sramecc+:xnack- */
    unsigned wavefront;    /* the lanes of a wavefront or warp */
} Target;

/* The module that makes a device of a target. Its driver is the target's text, a space, and the
 * compiler's library or nothing. */
#define TARGET_MODULE "target"

/* Fails with a G_OPTION_ERROR. */
bool target_parse(const char *text, Target *target, GError **error);
const char *target_backend(const Target *target);
/* Words for the device's id. Targets that differ have different ones. */
char *target_family(const Target *target);

/* Whether a --driver file is this vendor's run-time compiler. */
bool vendor_accepts(Vendor vendor, const char *file);

/* The wavefront sizes of an AMD architecture: 32, 64 or both, as a mask; and its default. */
unsigned amd_wavefronts(const char *architecture);
unsigned amd_default_wavefront(const char *architecture);
