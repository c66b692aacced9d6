/* The operations with which SPIR-V computes one specialisation constant from others. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Applies an opcode to up to three operands, which are bools or integers of 32 bits. False if it
 * is no such operation, or if it divides by zero. */
bool spec_operation(uint32_t operation, uint32_t a, uint32_t b, uint32_t c, uint32_t *value);
