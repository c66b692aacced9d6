/* Finds the bounds that are so loose that meeting them says little. A bound is loose if it
 * covers no more than half of the bits in the result's significand. Each function returns roughly
 * how many bits a loose bound covers, and 0 for any other bound. */
#pragma once

#include "references/judge/conversion.h"

/* A bound can vary with the operands, so this asks it at a few everyday values. */
unsigned loose_bits_of_judge(const Judge *judge);

/* For a bound of so many ulps. */
unsigned loose_bits_of_ulps(Dtype type, double ulps);

unsigned loose_bits_of_conversion(const ConversionRule *rule);
