/* What a user's SPIR-V module declares, and what one of its kernels takes. */
#pragma once

#include "backends/opencl/opencl.h"

typedef struct {
    uint32_t version;
    unsigned pointer_bytes;          /* 0 unless the addressing model is physical */
    GArray *capabilities;            /* of uint32_t */
    GPtrArray *extensions, *kernels; /* their names */
    GArray *parameters; /* a KernelParameter for each of the kernel's; NULL if there is no such
                           kernel */
} KernelModule;

/* The module has a whole header and the host's byte order. It need not be valid: reading stops at
 * an instruction that leaves it. */
KernelModule *kernel_module_read(GBytes *spirv, const char *entry);
void kernel_module_free(KernelModule *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KernelModule, kernel_module_free)
