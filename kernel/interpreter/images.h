/* The interpreter's reads and writes of images, as OpenCL defines them. */
#pragma once

#include "kernel/interpreter/machine.h"

/* `expr` is the access, `x` and `y` are the bits of its coordinates, and `texel` is four f32s. */
void interpret_image_read(Machine *machine, const Expr *expr, unsigned thread, uint64_t x,
                          uint64_t y, uint64_t *texel);
void interpret_image_write(Machine *machine, const Expr *expr, unsigned thread, uint64_t x,
                           uint64_t y, const uint64_t *texel);
