/* The suite `user`: cases that are read from files. docs/case-files.md describes them. */
#pragma once

#include "references/judge/value_set.h"
#include "suites/lib/case_result.h"
#include "suites/lib/suite.h"

extern const Suite suite_user;

/* Replaces the suite's cases with those of these files and folders; NULL gives none. An error is a
 * G_OPTION_ERROR that starts with "file:line: ". Case lists made before this are then invalid. */
bool user_load(GStrv paths, GError **error);

/* The same, but it goes on past a bad file, and adds each file's first GError to `errors`. */
void user_load_all(GStrv paths, GPtrArray *errors);

/* A checksum of all that was loaded, whatever the files' names and order. NULL if nothing was. */
char *user_digest(void);

/* One device's part in a case on which devices must agree. */
typedef struct {
    const char *device;
    GBytes *outputs;   /* from its CaseResult */
    CaseResult result; /* set up by the caller; gets the values for which the device is blamed */
    bool is_tied;      /* some of them have as much support as those that they differ from */
    /* For a reproducer: the first of them, and the bits of the values that would have agreed. */
    const char *output;
    size_t index;
    ValueRun agreeing;
} Ballot;

/* False if the outputs are not of this case. */
bool user_vote(const Case *test, Ballot *ballots, unsigned count);
