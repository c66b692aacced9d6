/* What piglit's types are called, and where its tolerances end. */
#pragma once

#include "base/dtype.h"

#include <math.h>

/* NULL for a type that piglit does not have. */
static inline const char *piglit_type_name(Dtype type)
{
    static const char *const names[DTYPE_COUNT] = {
        [DTYPE_I8] = "char",  [DTYPE_U8] = "uchar",  [DTYPE_I16] = "short",  [DTYPE_U16] = "ushort",
        [DTYPE_I32] = "int",  [DTYPE_U32] = "uint",  [DTYPE_I64] = "long",   [DTYPE_U64] = "ulong",
        [DTYPE_F16] = "half", [DTYPE_F32] = "float", [DTYPE_F64] = "double",
    };
    return names[type];
}

/* A tolerance of this many ulp or more allows any value, even a NaN. */
static inline double piglit_unlimited_ulp(Dtype type)
{
    return 2 / dtype_gap(type, 1);
}

/* Whether piglit tells other numbers from this expected value. It measures halves as floats. */
static inline bool piglit_compares(Dtype type, uint64_t expected)
{
    return !dtype_is_float(type) ||
           fabs(dtype_decode(type, expected)) < dtypes[type == DTYPE_F16 ? DTYPE_F32 : type].max;
}
