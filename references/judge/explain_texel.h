/* Explains the verdict on one channel that a kernel reads from an image or writes to one. */
#pragma once

#include "references/contracts/image_rules.h"
#include "references/judge/explain.h"

/* The type of what a kernel writes, or of what the channel that it reads holds. */
static inline Dtype texel_operand_type(const ImageAccess *access)
{
    return access->writes ? DTYPE_F32 : access->channel;
}

/* `operand` and `got` are bit patterns. */
Explanation explain_texel(const ImageAccess *access, uint64_t operand, uint64_t got);
