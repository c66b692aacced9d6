#include "suites/lib/case_run.h"

typedef struct {
    void *data;
    GDestroyNotify destroy;
} Owned;

void *run_own(CaseRun *run, void *data, GDestroyNotify destroy)
{
    run->owned = g_slist_prepend(run->owned, g_memdup2(&(Owned){ data, destroy }, sizeof(Owned)));
    return data;
}

Array *run_array(CaseRun *run, Dtype type, Shape shape)
{
    return run_own(run, array_new(type, shape), (GDestroyNotify)array_free);
}

double *run_numbers(CaseRun *run, size_t count)
{
    return run_array(run, DTYPE_F64, shape_flat(count))->data;
}

const char *run_text(CaseRun *run, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return run_own(run, text, g_free);
}

static void release(void *data)
{
    Owned *owned = data;
    owned->destroy(owned->data);
    g_free(owned);
}

void run_end_part(CaseRun *run)
{
    g_clear_pointer(&run->launches, g_ptr_array_unref);
    g_slist_free_full(g_steal_pointer(&run->owned), release);
}

void run_narrow(CaseRun *run, ShrinkAxis *axes, unsigned rank)
{
    g_assert(rank <= MAX_SHRINK_AXES);
    run_end_part(run);
    if (run->repro_hooks)
        run->repro_hooks->narrow(run->repro_hooks->context, run, axes, rank);
}

ShrinkAxis run_narrow_inputs(CaseRun *run, size_t count, size_t stride)
{
    ShrinkAxis axis = { count, stride };
    run_narrow(run, &axis, 1);
    return axis;
}

Shape run_narrow_shape(CaseRun *run, Shape shape)
{
    ShrinkAxis axes[SHAPE_MAX_RANK];
    for (unsigned i = 0; i < shape.rank; i++)
        axes[i] = (ShrinkAxis){ shape.extents[i] };
    run_narrow(run, axes, shape.rank);
    for (unsigned i = 0; i < shape.rank; i++)
        shape.extents[i] = (uint32_t)axes[i].count;
    return shape;
}

bool run_next_shape(CaseRun *run, const char **list, Shape *shape)
{
    if (!**list || run->result.error)
        return false;
    *shape = run_narrow_shape(run, shape_parse(*list, list));
    g_assert(**list == ' ' || !**list);
    return true;
}

void run_skip(CaseRun *run, SkipKind kind, const char *reason, ...)
{
    va_list arguments;
    va_start(arguments, reason);
    g_autofree char *text = g_strdup_vprintf(reason, arguments);
    va_end(arguments);
    if (!run->result.error)
        skip_because(&run->result.error, kind, "%s", text);
}

void run_lacks(CaseRun *run, SkipKind kind, const char *subject, const char *why, ...)
{
    va_list arguments;
    va_start(arguments, why);
    g_autofree char *text = g_strdup_vprintf(why, arguments);
    va_end(arguments);
    if (!run->result.error)
        skip_lacks(&run->result.error, kind, subject, "%s", text);
}

bool run_sweep_goes_on(CaseRun *run, uint64_t next)
{
    if (run->pause_at && next > run->range.first && next <= run->range.last &&
        g_get_monotonic_time() >= run->pause_at)
        run->range.last = next - 1;
    return next <= run->range.last && !run->result.error;
}

void run_init_judge(const CaseRun *run, Judge *judge, const char *op, Dtype type, unsigned lanes)
{
    const DeviceInfo *info = run->device->info;
    judge_init(judge, run->contract, operation_find(op), type, info->traits[type],
               lanes > 1 ? info->vector_truth : 1);
}
