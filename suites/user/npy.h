/* NumPy's .npy files, versions 1 to 3. The header is parsed and never evaluated. */
#pragma once

#include "base/dtype.h"
#include "base/shape.h"
#include "suites/user/limits.h"

enum { NPY_MAX_BYTES = CASE_MAX_ARRAY_BYTES + (1 << 17) }; /* with room for a header */

typedef struct {
    Dtype type;
    /* NumPy has no bf16 or fp8, and saves them as opaque bytes. `type` is then u16 or u8. */
    bool is_opaque;
    Shape shape;
    GBytes *data; /* aligned, little-endian and in C's order */
} Npy;

/* On failure, `problem` ends a sentence that starts with the file's name. */
bool npy_parse(Npy *npy, GBytes *file, char **problem);
void npy_clear(Npy *npy);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Npy, npy_clear)

/* The whole of a file. A type that NumPy lacks is saved as opaque values. */
GBytes *npy_format(Dtype type, const Shape *shape, const void *values);
