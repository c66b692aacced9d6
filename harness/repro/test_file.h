/* Writes a bug as a test file, and checks that the file shows it when it is read back as a case. */
#pragma once

#include "harness/repro/forms.h"

typedef struct {
    const TestFormat *format;
    ReproSpec spec;
    FailingRun *failing; /* the spec's */
    GHashTable *files;   /* GBytes by name */
} ReproFile;

/* Returns NULL with an error if the format cannot say the bug. Returns NULL with none if the file
 * did not show the bug, and the session's last result is then the file's. */
ReproFile *test_file_new(ReproSession *session, const TestFormat *format, FailingRun *failing,
                         GError **error);
void test_file_free(ReproFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReproFile, test_file_free)

/* How to run it, as Markdown. */
char *test_file_usage(const ReproFile *file);
