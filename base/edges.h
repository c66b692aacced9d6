/* The values at the edges of each number format, where devices most often go wrong. The values
 * and their order are part of a case's inputs, so a set never changes once it is in use. */
#pragma once

#include "base/array.h"

typedef enum { EDGES_ALL, EDGES_FINITE, EDGES_NORMAL } EdgeSet;

/* The general set, with each value once. It is what `edges` means in a case file. */
Array *edges_of_type(Dtype type, EdgeSet set);

/* Appends the float nearest to `value` and `reach` neighbours on each side, with both signs. */
void edges_add_around(Array *edges, double value, int reach);

/* Appends to an f32 array the values that are hard to write to an image's channel. A channel of
 * u8 is a normalised byte. */
void edges_add_for_channel(Array *edges, Dtype channel);
