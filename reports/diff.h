/* What changed on one device between two runs. */
#pragma once

#include "reports/journal/run.h"

typedef enum {
    CHANGE_REGRESSION,
    CHANGE_WORSE,
    CHANGE_LOST,
    CHANGE_VANISHED,
    CHANGE_NEW_FLAKE,
    /* The rest are not for the worse. */
    CHANGE_FLAKE,
    CHANGE_FIX,
    CHANGE_MILDER,
    CHANGE_GAINED,
    CHANGE_LESS_ACCURATE,
    CHANGE_MORE_ACCURATE,
    CHANGE_ADDED,
    CHANGE_COUNT
} Change;

/* For each kind of change, its lines: a case's name, and what happened to it. */
typedef struct {
    GPtrArray *lines[CHANGE_COUNT];
    unsigned cases; /* that the filter let through */
} Diff;

typedef struct {
    const Run *run;
    const char *device;
} Side;

typedef bool CaseFilter(const char *name, const void *context);

/* Counts and errors are compared only with `same_inputs`. */
Diff diff_devices(Side before, Side now, bool same_inputs, CaseFilter *filter, const void *context);
void diff_clear(Diff *diff);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Diff, diff_clear)

bool diff_is_worse(const Diff *diff);

/* `most` limits the lines of each kind. */
char *diff_render(const Diff *diff, unsigned most);
