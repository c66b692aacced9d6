#include "suites/subgroup/layout.h"

/* No API has larger groups. */
enum { LARGEST_SUBGROUP = 1 << 13 };

ptrdiff_t layout_find(const SubgroupLayout *layout, size_t thread, unsigned lane)
{
    size_t first = thread - thread % layout->group_size;
    uint64_t subgroup = array_get(layout->places, 2 * thread);
    for (size_t other = first; other < first + layout->group_size; other++) {
        if (array_get(layout->places, 2 * other) == subgroup && layout_lane(layout, other) == lane)
            return (ptrdiff_t)other;
    }
    return -1;
}

static unsigned check_sizes(CaseRun *run, const Kernel *kernel, Buffer *sizes)
{
    const Array *seen = buffer_fetch(sizes);
    if (!seen)
        return 0;
    unsigned size = kernel->subgroup_size
                        ? kernel->subgroup_size
                        : (unsigned)CLAMP(array_get(seen, 0), 1, LARGEST_SUBGROUP);
    Array *expected = run_array(run, DTYPE_U32, shape_flat(seen->count));
    array_fill(expected, size);
    run_check(run, sizes,
              oracle_exact(run, expected,
                           kernel->subgroup_size
                               ? run_text(run, "the subgroup sizes, where %u is required", size)
                               : "the subgroup sizes, which must all be the same"));
    return size;
}

/* Subgroups of a required size are full, so their number is known. */
static void check_place(CaseRun *run, const Kernel *kernel, const Buffer *places,
                        const SubgroupLayout *layout, size_t thread)
{
    unsigned subgroups = kernel->group_size / MAX(kernel->subgroup_size, 1);
    unsigned lane = layout_lane(layout, thread), index = thread % kernel->group_size;
    run_count(run, 2, 0);
    if (array_get(layout->places, 2 * thread) >= subgroups)
        run_forbid(run,
                   &(WrongValue){ buffer_site(places, 2 * thread, index / layout->size),
                                  .exact = run_text(run, "less than %u", subgroups) },
                   "the id of the subgroup of thread %zu", thread);
    else if (lane >= layout->size || layout_find(layout, thread, lane) != (ptrdiff_t)thread)
        run_forbid(run,
                   &(WrongValue){
                       buffer_site(places, 2 * thread + 1, index % layout->size),
                       .exact = run_text(run, "one of %u that no other thread has", layout->size) },
                   "the lane of thread %zu", thread);
}

bool layout_check(CaseRun *run, const Kernel *kernel, Buffer *sizes, Buffer *places,
                  SubgroupLayout *layout)
{
    uint64_t forbidden = run->result.forbidden;
    unsigned size = check_sizes(run, kernel, sizes);
    *layout = (SubgroupLayout){ kernel->group_size, size, buffer_fetch(places) };
    if (!size || !layout->places || run->result.forbidden != forbidden)
        return false;
    for (size_t thread = 0; thread < sizes->count; thread++)
        check_place(run, kernel, places, layout, thread);
    return run->result.forbidden == forbidden;
}
