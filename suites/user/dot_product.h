/* A dot product in doubles, with a bound on its error. It is many times quicker than MPFR, and its
 * enclosure is narrow enough for nearly every verdict. */
#pragma once

#include "suites/user/enclosure.h"

/* A real number that lies within `radius` of `center`. Both are NaN if doubles cannot hold it. */
typedef struct {
    double center, radius;
} Ball;

Ball ball_around(const Enclosure *value);

/* The result is unknown if any ball is NaN. */
void dot_product_enclose(Enclosure *result, const Ball *row, const Ball *column, size_t length);
