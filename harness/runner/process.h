/* A running gpuconform-worker: its socket, its log and its timer. workers.h decides what it is
 * asked, and when it is replaced. */
#pragma once

#include "harness/runner/channel.h"
#include "harness/runner/shortage.h"

typedef struct Process Process;

typedef enum {
    PROCESS_REPLIED,
    PROCESS_EXITED, /* with status 0 */
    PROCESS_CRASHED,
    PROCESS_KILLED, /* by a SIGKILL from outside */
    PROCESS_TIMED_OUT,
} ProcessEventKind;

typedef struct {
    ProcessEventKind kind;
    unsigned index;  /* of the process, in the array that was waited on */
    json_t *message; /* the reply; or if the process ended, any parts that it had sent ahead */
    char *ending;    /* how the process ended, in words; or NULL */
    GString *log;    /* what the process printed since its last event */
    Headroom headroom;
} ProcessEvent;

void process_event_clear(ProcessEvent *event);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProcessEvent, process_event_clear)

/* `timeout` limits the time from a request, or from a sign of progress, to the next message.
 * `variables`, as NAME=VALUE, are added to its environment. */
Process *process_start(double timeout, GStrv variables, GError **error);
/* If the process cannot be reached, a later event says that it has ended. */
void process_send(Process *process, const json_t *request);
/* Asks the process to close its device and exit. */
void process_dismiss(Process *process);
/* Kills the process, and all that it started. */
void process_free(Process *process);

/* Returns false if nothing has happened after a moment. */
bool processes_wait(Process *const processes[], unsigned count, ProcessEvent *event);
