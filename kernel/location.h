/* Places in a kernel's source, and the errors that name them. */
#pragma once

#include <glib.h>

typedef struct {
    const char *file; /* not copied; NULL for none */
    unsigned line;
} SourceLocation;

/* A mistake in a kernel's source. The message starts with "file:line: ". */
#define KERNEL_ERROR g_quark_from_static_string("kernel-error")
