/* Random values that every API handles alike, so that a test can compare results exactly. */
#pragma once

#include "base/dtype.h"
#include "base/random.h"

/* The significand bits that every API keeps in arithmetic. Vulkan promises f64 only those of f32.
 */
int portable_precision(Dtype type);

/* Bits that every device loads, compares and stores unchanged: any integer, or a normal float. */
uint64_t draw_bits(Random *random, Dtype type);

/* Any integer of up to 53 bits, or a float of either sign that has the portable precision and a
 * magnitude in [2^-8, 2^8). */
double draw_number(Random *random, Dtype type);

/* A whole number with a magnitude in (limit / 2, limit], which is negative one time in `odds`. */
double draw_whole(Random *random, uint64_t limit, unsigned odds);
