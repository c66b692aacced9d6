/* The values that operands take, as bit patterns. */
#pragma once

#include "base/random.h"
#include "suites/integer/operations.h"

enum { OPERAND_CONSTANTS = 12 };

/* The values that are compiled in, chosen because compilers treat them specially. Extents come in
 * pairs that fit the word: an even `position` gives a field's offset, and an odd one its size. */
uint64_t operand_constant(Dtype type, OperandRole role, unsigned position, unsigned index);

/* The values that are loaded. If a role has few values, these are all of them. */
unsigned operand_edge_count(Dtype type, OperandRole role);
uint64_t operand_edge(Dtype type, OperandRole role, unsigned index);

uint64_t operand_random(Dtype type, OperandRole role, Random *random);
