/* The operators whose exact result depends on the type. */
#pragma once

#include "references/definitions.h"
#include "references/judge/fast_reference.h"

/* The table of operators holds the f64 forms, and operator_in_type gives the others. */
#define TYPED_FORMS(X) X(F16) X(BF16) X(F32) X(F64)

#define DECLARE_FORMS(T)                                                                           \
    ExactUnary define_fract_##T, define_isnormal_##T;                                              \
    ExactBinary define_nextafter_##T;                                                              \
    Screen screen_fract_##T, screen_isnormal_##T, screen_nextafter_##T;
TYPED_FORMS(DECLARE_FORMS)
#undef DECLARE_FORMS
