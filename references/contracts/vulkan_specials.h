/* What Vulkan promises of infinities, NaN and the sign of zero, given float_controls2. */
#pragma once

#include "references/contracts/contract.h"

/* NULL for an instruction that has no rules of its own for these values. */
const SpecialsRow *vulkan_specials_find(const Operation *op);
