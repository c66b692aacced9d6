/* Runs judging work on every core. */
#pragma once

#include <stddef.h>

typedef void (*ParallelTask)(size_t index, void *context);

/* Calls task for each index below count, and returns when all are done. Each call starts in the
 * default floating-point environment, whatever a driver did to the thread. */
void parallel_for(size_t count, ParallelTask task, void *context);

/* 0, the default, means one thread a core. */
void parallel_set_threads(unsigned threads);
unsigned parallel_threads(void);
