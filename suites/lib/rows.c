#include "suites/lib/rows.h"

const char *const rows_shapes_of_rank[ROWS_MAX_RANK + 1] = {
    [1] = "1 11 300 0",
    [2] = "5x7 1x33 259x3 3x263 0x4 4x0",
    [3] = "3x5x7 1x17x1 259x2x3 2x263x3 3x2x269 0x2x3 2x0x3 2x3x0",
    [4] = "2x3x5x7 1x9x1x4 259x2x1x3 2x263x3x1 1x3x269x2 3x1x2x271 0x2x3x2 2x0x3x2 2x3x0x2 2x3x2x0",
};

Rows rows_of(const Shape *shape, int axis)
{
    int rank = (int)shape->rank, along = axis < 0 ? axis + rank : axis;
    Rows rows = { 1, 1, 1 };
    for (int i = 0; i < rank; i++) {
        if (axis == ROWS_FLATTENED || i == along)
            rows.extent *= shape->extents[i];
        else
            rows.rows *= shape->extents[i];
        if (i > along)
            rows.stride *= shape->extents[i];
    }
    return rows;
}
