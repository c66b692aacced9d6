/* Approximates a function on a block of neighbouring f32 inputs, much faster than its fast
 * reference.
 *
 * - Where the function is smooth on the block's scale, a cubic goes through four of its values. The
 *   cubic's error follows from the distance to the nearest singularity.
 * - For sin and cos from 1 up, the angle-sum formula is used, with one table for each binade.
 * - Anywhere else, the fast reference is called for each input. */
#pragma once

#include "base/operations.h"

/* A block starts at a multiple of its size, so it lies within one binade and one sign. */
enum { RANGE_BLOCK = 4096, RANGE_STRIP = 256, RANGE_STRIPS = RANGE_BLOCK / RANGE_STRIP };

typedef struct {
    const Operation *op;

    /* The current block. */
    enum { BY_FAST_REFERENCE, BY_CUBIC, BY_ROTATION } method;
    double start, step;
    double margin;          /* absolute; FAST_MARGIN of each value comes on top */
    double coefficients[4]; /* of the cubic, or the factors of the cosine and the sine */

    /* Cosines and sines of `table_step` times each place in a strip, and each strip's start. */
    double table_step;
    double cosines[RANGE_STRIP + RANGE_STRIPS], sines[RANGE_STRIP + RANGE_STRIPS];
} Approximation;

void approximation_init(Approximation *approximation, const Operation *op);

/* Moves to the block of finite inputs that starts at these bits. */
void approximation_move(Approximation *approximation, uint32_t first);
void approximation_strip(const Approximation *approximation, unsigned strip,
                         double values[RANGE_STRIP]);

/* True if the function is monotonic throughout any block that holds x and has numbers at both ends,
 * and NaN throughout one that has NaN at both ends. */
bool approximation_is_monotonic(const Approximation *approximation, double x);
