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

/* Appends the floats around zero, one and the ends of the range, with `reach` neighbours on each
 * side. Ordinary small numbers follow with one neighbour fewer, and then NaNs. */
void edges_add_for_functions(Array *edges, int reach);

/* The limits of a type and their neighbours, each with its top bit clear and then set. */
Array *edges_for_comparisons(Dtype type);

/* The floats whose sums with each other show flushing, ties and overflow, with both signs. */
Array *edges_for_sums(Dtype type);

/* The bits of one of the operands at which integer arithmetic of 16 bits or more goes wrong. */
enum { INTEGER_ARITHMETIC_EDGES = 48 };
uint64_t edge_for_integer_arithmetic(Dtype type, unsigned index);
