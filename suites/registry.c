#include "suites/lib/suite.h"

extern const Suite suite_args, suite_atomic, suite_bitpack, suite_convert, suite_cumsum,
    suite_integer, suite_jit, suite_limits, suite_math, suite_reduce, suite_slice, suite_texture,
    suite_user, suite_vision;

const Suite *const suites[] = {
    &suite_args,    &suite_atomic,  &suite_bitpack, &suite_convert, &suite_cumsum,
    &suite_integer, &suite_jit,     &suite_limits,  &suite_math,    &suite_reduce,
    &suite_slice,   &suite_texture, &suite_user,    &suite_vision,  NULL,
};
