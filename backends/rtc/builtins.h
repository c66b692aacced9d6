#pragma once

#include "backends/mapping.h"

enum { TYPES_HALVES = TYPES_F16 | TYPES_BF16 };

/* A vendor's table is searched after the shared one. Every row's `pattern` takes scalars. */
extern const BuiltinMapping rtc_mappings[], nvidia_mappings[], amd_mappings[];
