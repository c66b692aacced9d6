/* The floating-point operations whose exact result depends on the type. */
#pragma once

#include "base/dtype.h"

#include <mpfr.h>

typedef struct {
    double (*fast)(Dtype type, const double *x);
    /* NULL where `fast` is exact for every type. */
    int (*exact)(Dtype type, mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding);
} TypedDefinition;

extern const TypedDefinition typed_fract, typed_isnormal, typed_nextafter;
