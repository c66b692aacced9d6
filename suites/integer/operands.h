/* The values that operands take, as bit patterns. */
#pragma once

#include "base/random.h"
#include "suites/integer/operations.h"

enum { OPERAND_CONSTANTS = 12 };

/* The few that are compiled in. Extents pair up: `position` tells an offset from a size. */
uint64_t operand_constant(Dtype type, OperandRole role, unsigned position, unsigned index);

/* The many that are loaded. Where a role has few values, these are all of them. */
unsigned operand_edge_count(Dtype type, OperandRole role);
uint64_t operand_edge(Dtype type, OperandRole role, unsigned index);

uint64_t operand_random(Dtype type, OperandRole role, Random *random);
