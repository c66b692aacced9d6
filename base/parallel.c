#include "base/parallel.h"

#include <fenv.h>
#include <glib.h>
#include <mpfr.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    ParallelTask task;
    void *context;
    size_t count;
    atomic_size_t next;
} Loop;

static unsigned chosen_threads;

void parallel_set_threads(unsigned threads)
{
    chosen_threads = threads;
}

unsigned parallel_threads(void)
{
    if (chosen_threads)
        return chosen_threads;
    /* A batch system grants a subset of the cores, and GLib before 2.78 counts them all. */
    cpu_set_t granted;
    if (sched_getaffinity(0, sizeof granted, &granted) == 0)
        return (unsigned)CPU_COUNT(&granted);
    return g_get_num_processors();
}

static void take_tasks(Loop *loop)
{
    fenv_t inherited;
    fegetenv(&inherited);
    fesetenv(FE_DFL_ENV);
    for (size_t index; (index = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->task(index, loop->context);
    fesetenv(&inherited);
}

static void *help(void *loop)
{
    take_tasks(loop);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
    return NULL;
}

void parallel_for(size_t count, ParallelTask task, void *context)
{
    Loop loop = { .task = task, .context = context, .count = count };
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    size_t threads = MIN(count, parallel_threads());
    for (size_t i = 1; i < threads; i++)
        g_ptr_array_add(helpers, g_thread_new("judge", help, &loop));
    take_tasks(&loop);
    for (unsigned i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
}
