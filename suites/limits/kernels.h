/* The kernels of the limits suite. */
#pragma once

#include "base/operations.h"
#include "suites/lib/suite.h"

/* How a value reaches the kernel. */
typedef enum {
    ROUTE_NAMED, /* as the language's own constant, such as LONG_MIN */
    ROUTE_LITERAL,
    ROUTE_ARGUMENT,
    ROUTE_BUFFER,
    ROUTE_ASSERT, /* named, and compared with the literal by the compiler */
    ROUTE_COUNT
} LimitRoute;

/* With `copy`, a case writes out one limit. With min, max or clamp, it compares the values at the
 * limits, and `route` says where the operands after the first come from. */
typedef struct {
    const Operation *op;
    Dtype type;
    LimitRoute route;
    Limit limit;
} LimitsCase;

/* The literals of a comparison, in rising order: the lowest value, a small one, and the highest. */
enum { LIMITS_LITERALS = 3 };
uint64_t limits_literal(Dtype type, unsigned index);

void limits_add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels);
