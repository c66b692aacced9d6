/* One case on one device, from its first attempt to its record. retry.h decides how many attempts
 * there are. A sweep goes through them range by range. */
#pragma once

#include "harness/runner/recorder.h"

/* The cases of the plan that are built as one program. */
typedef struct {
    unsigned first, end;
    bool fused; /* their kernels may share an entry point */
} BuildRange;

typedef struct Task Task;

typedef enum {
    TASK_DONE,    /* it has been recorded and freed */
    TASK_GOES_ON, /* send its next request to the same worker */
    TASK_RETRY,   /* send its next request to a fresh worker, after the build that was returned */
} TaskStep;

/* `progress` is what an earlier run finished of a sweep, or NULL. */
Task *task_new(Recorder *recorder, const FoundDevice *device, const Case *test,
               const SelectedCase *selected, const CaseRecord *progress);
void task_free(Task *task);

unsigned task_case(const Task *task);
/* True if an earlier run finished every range of the sweep, so that only task_close is left. */
bool task_is_swept(const Task *task);
json_t *task_request(const Task *task);

/* Takes the result of an attempt. `build` is what was built for it, and is changed for a retry. */
TaskStep task_ended(Task *task, CaseRecord *result, BuildRange *build);

/* Records and frees the task with no further attempt. If an attempt has gone wrong, that is what is
 * recorded, and otherwise a copy of `result`. That may be NULL if task_is_swept. */
void task_close(Task *task, const CaseRecord *result);
