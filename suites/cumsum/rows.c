#include "suites/cumsum/rows.h"

#include "suites/lib/case_run.h"

const char *const rows_shapes_of_rank[ROWS_MAX_RANK + 1] = {
    [1] = "1 11 300 0",
    [2] = "5x7 1x33 259x3 3x263 0x4 4x0",
    [3] = "3x5x7 1x17x1 259x2x3 2x263x3 3x2x269 0x2x3 2x0x3 2x3x0",
    [4] = "2x3x5x7 1x9x1x4 259x2x1x3 2x263x3x1 1x3x269x2 3x1x2x271 0x2x3x2 2x0x3x2 2x3x0x2 2x3x2x0",
};

Rows rows_of(const char *shape, int axis)
{
    g_auto(GStrv) sizes = g_strsplit(shape, "x", -1);
    int rank = (int)g_strv_length(sizes), along = axis < 0 ? axis + rank : axis;
    Rows rows = { 1, 1, 1 };
    for (int i = 0; i < rank; i++) {
        size_t size = g_ascii_strtoull(sizes[i], NULL, 10);
        if (axis == ROWS_FLATTENED || i == along)
            rows.extent *= size;
        else
            rows.rows *= size;
        if (i > along)
            rows.stride *= size;
    }
    return rows;
}

char *shape_narrow(CaseRun *run, const char *shape)
{
    g_auto(GStrv) sizes = g_strsplit(shape, "x", ROWS_MAX_RANK);
    ShrinkAxis axes[ROWS_MAX_RANK];
    unsigned rank = 0;
    for (; sizes[rank]; rank++)
        axes[rank] = (ShrinkAxis){ g_ascii_strtoull(sizes[rank], NULL, 10) };
    run_narrow(run, axes, rank);
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < rank; i++)
        g_string_append_printf(text, "%s%zu", i ? "x" : "", axes[i].count);
    return g_string_free(text, false);
}
