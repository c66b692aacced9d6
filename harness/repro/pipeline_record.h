/* A Vulkan pipeline's plan, as a reproducer spells it. */
#pragma once

#include "backends/vulkan/plan.h"

#include <jansson.h>

/* An object whose "fields" are those of the Kernel in Vulkan's template, as C. Its "flags" say
 * which parts of the template they need. */
json_t *pipeline_record(const Kernel *kernel, const PipelinePlan *plan);
