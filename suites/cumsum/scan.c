/* Groups scan tiles in work-group memory or by subgroups. The tiles' totals are scanned the same
 * way, one level up, and carried back. Each step is a launch of its own, so no group ever waits for
 * another. */
#include "suites/cumsum/scan.h"

static const char tiles_text[] = {
#include "suites/cumsum/tiles.kernel.inc"
};
static const char scan_text[] = {
#include "suites/cumsum/scan.kernel.inc"
};
static const char subgroups_text[] = {
#include "suites/cumsum/subgroups.kernel.inc"
};
static const char carry_text[] = {
#include "suites/cumsum/carry.kernel.inc"
};

enum { SCAN_ELEMENTS, SCAN_TOTALS, CARRY };

unsigned team_group_size(Team team, const DeviceInfo *device)
{
    /* No subgroup size above 2 divides this. */
    if (team == TEAM_PARTIAL_SUBGROUPS)
        return 6;
    /* With groups of one, no level would be shorter than the one below it. */
    return MAX(device_group_size(device, 256), 2);
}

size_t team_width(Team team, unsigned group_size, size_t extent)
{
    /* Any of a group's threads may share a subgroup, so rows cannot share the group. */
    if (team != TEAM_GROUP)
        return group_size;
    size_t width = 1;
    while (width < MIN(extent, group_size))
        width *= 2;
    return width;
}

static Kernel *tiled_kernel(const char *text, const char *name, Dtype sum, unsigned group_size)
{
    static const char *const geometry[] = { "rows", "extent", "stride", "width", "tiles" };
    g_autofree char *body = g_strconcat(tiles_text, text, NULL);
    Kernel *kernel = kernel_new(body, group_size, "cumsum_%s_%s", name, dtypes[sum].name);
    for (size_t i = 0; i < G_N_ELEMENTS(geometry); i++)
        kernel_scalar(kernel, geometry[i], DTYPE_U32);
    kernel_output(kernel, "sums", sum);
    kernel_bind_type(kernel, "A", sum, 1);
    kernel_bind_builtin(kernel, "ADD", "add", 2, sum, 1);
    return kernel;
}

static void bind_subgroups(Kernel *kernel, Dtype sum)
{
    kernel_shared(kernel, "sizes", DTYPE_U32, kernel->group_size);
    kernel_bind_builtin(kernel, "SUBGROUP", "get_sub_group_id", 0, DTYPE_U32, 1);
    kernel_bind_builtin(kernel, "MEMBER", "get_sub_group_local_id", 0, DTYPE_U32, 1);
    kernel_bind_builtin(kernel, "FULL_SIZE", "get_max_sub_group_size", 0, DTYPE_U32, 1);
    kernel_bind_builtin(kernel, "COUNT_ALL", "sub_group_reduce_add", 1, DTYPE_U32, 1);
    kernel_bind_builtin(kernel, "COUNT_EARLIER", "sub_group_scan_exclusive_add", 1, DTYPE_U32, 1);
    kernel_bind_builtin(kernel, "INCLUSIVE", "sub_group_scan_inclusive_add", 1, sum, 1);
    kernel_bind_builtin(kernel, "EXCLUSIVE", "sub_group_scan_exclusive_add", 1, sum, 1);
}

static Kernel *scan_kernel(Dtype element, Dtype sum, Team team, const DeviceInfo *device)
{
    static const char *const prefixes[] = { "", "subgroups_", "partial_subgroups_" };
    g_autofree char *name = g_strconcat(prefixes[team], dtypes[element].name, NULL);
    Kernel *kernel = tiled_kernel(team == TEAM_GROUP ? scan_text : subgroups_text, name, sum,
                                  team_group_size(team, device));
    kernel_output(kernel, "totals", sum);
    kernel_input(kernel, "elements", element);
    kernel_scalar(kernel, "exclusive", DTYPE_U32);
    kernel_shared(kernel, "partial", sum, 2 * kernel->group_size);
    kernel_bind_type(kernel, "T", element, 1);
    kernel_bind(kernel, (Binding){ BIND_LITERAL, "ZERO", sum, .bits = 0 });
    if (team != TEAM_GROUP)
        bind_subgroups(kernel, sum);
    return kernel;
}

void scan_add_kernels(const Scan *scan, const DeviceInfo *device, GPtrArray *kernels)
{
    Kernel *carry =
        tiled_kernel(carry_text, "carry", scan->sum, team_group_size(TEAM_GROUP, device));
    kernel_input(carry, "carries", scan->sum);
    g_ptr_array_add(kernels, scan_kernel(scan->element, scan->sum, scan->team, device));
    g_ptr_array_add(kernels, scan_kernel(scan->sum, scan->sum, scan->team, device));
    g_ptr_array_add(kernels, carry);
}

static void run_level(CaseRun *run, unsigned kernel, const Scan *scan, Rows rows,
                      const Buffer *elements, const Buffer *sums)
{
    const Kernel *launched = run->kernels->pdata[kernel];
    size_t width = team_width(scan->team, launched->group_size, rows.extent);
    size_t tiles = (rows.extent + width - 1) / width, threads = rows.rows * tiles * width;
    Rows above = { rows.rows, tiles > 1 ? tiles : 0, 1 };

    g_autoptr(Buffer) totals = run_output(run, "totals", scan->sum, rows_count(above), NULL);
    enum { TOTALS_OR_CARRIES = 6 };
    Argument arguments[] = {
        { .bits = rows.rows },   { .bits = rows.extent },   { .bits = rows.stride },
        { .bits = width },       { .bits = tiles },         buffer_argument(sums),
        buffer_argument(totals), buffer_argument(elements), { .bits = scan->exclusive },
    };
    run_launch(run, kernel, threads, arguments);
    if (!rows_count(above))
        return;

    g_autoptr(Buffer) carries = run_output(run, "carries", scan->sum, rows_count(above), NULL);
    run_level(run, SCAN_TOTALS, &(Scan){ scan->sum, scan->sum, true, scan->team }, above, totals,
              carries);
    arguments[TOTALS_OR_CARRIES] = buffer_argument(carries);
    run_launch(run, CARRY, threads, arguments);
}

void scan_run(CaseRun *run, const Scan *scan, Rows rows, const Buffer *elements, const Buffer *sums)
{
    run_level(run, SCAN_ELEMENTS, scan, rows, elements, sums);
}
