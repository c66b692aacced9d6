#pragma once

#include "backends/mapping.h"

extern const BuiltinMapping opencl_mappings[];
