/* Finds the promises that are so loose that keeping them says little. A promise is loose if it
 * covers no more than half of the bits in the result's significand. Each function returns roughly
 * how many bits a loose promise covers, and 0 for any other promise. */
#pragma once

#include "references/judge/conversion.h"

/* A bound can vary with the operands, so this asks it at a few everyday values. */
unsigned loose_bits_of_judge(const Judge *judge);

/* For a bound of so many ulps. */
unsigned loose_bits_of_ulps(Dtype type, double ulps);

unsigned loose_bits_of_conversion(const ConversionPromise *promise);
