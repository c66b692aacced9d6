/* The formats of test files that a bug can be written in. */
#pragma once

#include "harness/repro/shrunk_bug.h"

/* Appends the test file to `text`, and adds any others that it needs to `files`. Fails with
 * form_cannot if the format cannot say what is allowed. */
typedef bool FormWriter(const ShrunkBug *bug, GString *text, GHashTable *files, GError **error);

typedef struct {
    const char *name; /* as --format takes it */
    const char *file;
    FormWriter *write;
    const char *backend; /* the only one that it is for, or NULL */
    const char *command; /* that runs the file in the format's own tool, or NULL */
    bool has_second_try;
    bool has_guards;
} TestFormat;

extern const TestFormat test_formats[]; /* ends with an entry that has no name */

FormWriter write_case;
