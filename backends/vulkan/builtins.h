#pragma once

#include "backends/mapping.h"

extern const BuiltinMapping vulkan_mappings[];
