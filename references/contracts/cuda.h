/* The part of CUDA's contract that HIP shares. */
#pragma once

#include "references/contracts/tables.h"

extern const IntegerContract cuda_integers;
