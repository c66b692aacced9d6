/* Child processes that run driver code. Each answers one request at a time, as lines of JSON on a
 * socket; whatever it prints is its log. */
#pragma once

#include "harness/runner/channel.h"
#include "reports/journal/status.h"

typedef struct Child Child;

/* SIGKILL comes from a user or from the system, never from a driver, so what a child was doing is
 * done again. If it keeps coming, the host is out of memory. */
enum { CHILD_KILLS_EXCUSED = 2 };

typedef enum {
    EVENT_REPLY,
    EVENT_ENDED, /* the child is gone: it exited, was killed, or ran out of time */
    EVENT_QUIET, /* nothing happened for a moment */
    EVENT_INTERRUPTED,
} EventKind;

typedef struct {
    EventKind kind;
    unsigned child; /* its place in the array waited on */
    /* The reply, or for an ending its "status", "reason" and whether it was "clean" or "killed".
     * Both have the "log" since the last event. The caller owns it. */
    json_t *message;
} Event;

/* From now on SIGINT, SIGTERM and SIGHUP give EVENT_INTERRUPTED. */
void children_catch_signals(void);
/* The signal that was caught, or 0. */
int children_interrupted(void);
/* Ends the process by that signal, if there was one, so that a calling shell stops too. */
void children_pass_on_signal(void);

/* `timeout` bounds the time from a request or a sign of progress to the next. */
Child *child_start(double timeout, GError **error);
/* Takes the request. A child that cannot be reached shows as ended. */
void child_send(Child *child, json_t *request);
/* Asks the child to close its device and exit. */
void child_dismiss(Child *child);
/* Kills it and all that it started. */
void child_free(Child *child);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Child, child_free)

Event children_wait(Child *const children[], unsigned count);

/* Sets an error if the host caused what the message reports, through a full disk, a lack of memory
 * or a kill that is no longer excused. `activity` reads like "running CASE on DEVICE". */
bool child_check_host(const json_t *message, const char *activity, GError **error);
