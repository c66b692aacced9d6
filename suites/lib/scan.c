/* Groups scan tiles of each row. The tiles' totals are scanned in the same way, one level up, and
 * carried back. Each step is a launch of its own, so no group ever waits for another, and nothing
 * depends on the order in which groups run. */
#include "suites/lib/scan.h"

#include "kernel/parse.h"
#include "suites/lib/launch.h"

static const char kernel_text[] = {
#include "suites/lib/scan.kernel.inc"
};
static const KernelFile kernel_file = { "suites/lib/scan.kernel", kernel_text };

enum { SCAN_ELEMENTS, SCAN_TOTALS, CARRY };

unsigned scan_group_size(ScanMethod method, const DeviceInfo *device)
{
    /* No subgroup size above 2 divides this. */
    if (method == SCAN_BY_PARTIAL_SUBGROUPS)
        return 6;
    /* With groups of one, no level would be shorter than the one below it. */
    return MAX(device_group_size(device, 256), 2);
}

size_t scan_tile_width(ScanMethod method, unsigned group_size, size_t extent)
{
    /* Any of a group's threads may share a subgroup, so rows cannot share the group. */
    if (method != SCAN_BY_GROUP)
        return group_size;
    size_t width = 1;
    while (width < MIN(extent, group_size))
        width *= 2;
    return width;
}

static Kernel *scan_kernel(const Scan *scan, Dtype element, const DeviceInfo *device)
{
    return kernel_instantiate(&kernel_file,
                              scan->method == SCAN_BY_GROUP ? "scan" : "subgroup_scan",
                              scan_group_size(scan->method, device),
                              TEMPLATE_ARGS(arg_type("T", element), arg_type("A", scan->sum),
                                            arg_literal("ZERO", scan->sum, 0)));
}

void scan_add_kernels(const Scan *scan, const DeviceInfo *device, GPtrArray *kernels)
{
    g_assert(kernels->len == 0);
    g_ptr_array_add(kernels, scan_kernel(scan, scan->element, device));
    g_ptr_array_add(kernels, scan_kernel(scan, scan->sum, device));
    g_ptr_array_add(kernels, kernel_instantiate(&kernel_file, "carry",
                                                scan_group_size(SCAN_BY_GROUP, device),
                                                TEMPLATE_ARGS(arg_type("A", scan->sum))));
}

static void run_level(CaseRun *run, unsigned kernel, const Scan *scan, Rows rows, Buffer *elements,
                      Buffer *sums)
{
    size_t width =
        scan_tile_width(scan->method, listed_kernel(run, kernel)->group_size, rows.extent);
    size_t tiles = (rows.extent + width - 1) / width, threads = rows.rows * tiles * width;
    Rows above = { rows.rows, tiles > 1 ? tiles : 0, 1 };

    Buffer *totals = run_output(run, "totals", scan->sum, SHAPE(above.rows, above.extent));
    run_launch(run, kernel, threads, ARG("rows", rows.rows), ARG("extent", rows.extent),
               ARG("stride", rows.stride), ARG("width", width), ARG("tiles", tiles),
               ARG("sums", sums), ARG("totals", totals), ARG("elements", elements),
               ARG("exclusive", scan->exclusive));
    if (!totals->count)
        return;

    Buffer *carries = run_output(run, "carries", scan->sum, SHAPE(above.rows, above.extent));
    run_level(run, SCAN_TOTALS, &(Scan){ scan->sum, scan->sum, true, scan->method }, above, totals,
              carries);
    run_launch(run, CARRY, threads, ARG("rows", rows.rows), ARG("extent", rows.extent),
               ARG("stride", rows.stride), ARG("width", width), ARG("tiles", tiles),
               ARG("sums", sums), ARG("carries", carries));
}

void scan_run(CaseRun *run, const Scan *scan, Rows rows, Buffer *elements, Buffer *sums)
{
    run_level(run, SCAN_ELEMENTS, scan, rows, elements, sums);
}
