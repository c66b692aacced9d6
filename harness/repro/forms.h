/* The formats of test files that a bug can be written in. */
#pragma once

#include "harness/repro/form_writer.h"

typedef struct {
    const char *name; /* as --format takes it */
    const char *file;
    FormWriter *write;
    const char *backend; /* the only one that it is for, or NULL */
    const char *command; /* that runs the file in the format's own tool, or NULL */
    bool has_second_try;
    bool has_guards;
} TestFormat;

/* registry.c defines it. It ends with an entry that has no name. */
extern const TestFormat test_formats[];
