/* One case on one device, from its first attempt to its record.
 *
 * A result that was not expected is tried again in a fresh worker, and alone if it was in a batch.
 * If that changes it, a third attempt in the batch tells a fault of the batch from a flake. A sweep
 * goes through this range by range. */
#pragma once

#include "harness/runner/recorder.h"

/* The cases that share a program. */
typedef struct {
    unsigned first, end;
    bool fused;
} Build;

typedef struct Task Task;

typedef enum {
    TASK_DONE,    /* it is recorded and freed */
    TASK_GOES_ON, /* ask again; the same worker will do */
    TASK_RETRY,   /* ask a fresh worker, with the build that was handed back */
} TaskStep;

/* `progress` is what an earlier run did of a sweep, or NULL. */
Task *task_new(Recorder *recorder, const FoundDevice *device, const Case *test,
               const Wanted *wanted, const json_t *progress);
void task_free(Task *task);

unsigned task_case(const Task *task);
/* Whether an earlier run left nothing to do but to record it, which task_close does. */
bool task_is_swept(const Task *task);
json_t *task_request(const Task *task);

/* Takes the result that came from `build`. */
TaskStep task_ended(Task *task, json_t *result, Build *build);

/* Records and frees it with no further attempt. An unconfirmed result stands; else `result`, which
 * may be NULL for a swept task, is copied. */
void task_close(Task *task, const json_t *result);
