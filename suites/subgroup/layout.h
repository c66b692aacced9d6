/* Which threads of a launch shared a subgroup. No API fixes that, so the threads report it. */
#pragma once

#include "suites/lib/lib.h"

typedef struct {
    unsigned group_size, size;
    const Array *places; /* for each thread, the id of its subgroup and its lane */
} SubgroupLayout;

/* Checks that all threads saw one size, which is the required one if the kernel requires any, and
 * that each has a place of its own. Returns false if the layout cannot be relied on. */
bool layout_check(CaseRun *run, const Kernel *kernel, Buffer *sizes, Buffer *places,
                  SubgroupLayout *layout);

static inline unsigned layout_lane(const SubgroupLayout *layout, size_t thread)
{
    return (unsigned)array_get(layout->places, 2 * thread + 1);
}

/* The thread that has this lane of the subgroup of `thread`, or -1 if the lane is empty. */
ptrdiff_t layout_find(const SubgroupLayout *layout, size_t thread, unsigned lane);
