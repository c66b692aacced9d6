/* The build lists every `const Suite suite_NAME` that the suites' sources define, so a new suite or
 * operator needs no edit here. Several may share one name, as the operators of `vision` do. */
#include "suites/lib/suite.h"

#define SUITE(name) extern const Suite name;
#include "suites/registry.inc"
#undef SUITE

const Suite *const suites[] = {
#define SUITE(name) &name,
#include "suites/registry.inc"
    NULL,
};
