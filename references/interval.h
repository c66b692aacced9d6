/* Intervals of the values that a device may compute. */
#pragma once

#include <glib.h>
#include <math.h>

/* The representable values from low to high. NaN ends mean that any value can result. */
typedef struct {
    double low, high;
} Interval;

static inline Interval interval_point(double value)
{
    return (Interval){ value, value };
}

static inline Interval interval_anything(void)
{
    return interval_point(NAN);
}

static inline Interval interval_hull(Interval a, Interval b)
{
    if (isnan(a.low) || isnan(b.low))
        return interval_anything();
    return (Interval){ MIN(a.low, b.low), MAX(a.high, b.high) };
}
