/* The Markdown note that goes into a bug report. */
#pragma once

#include "harness/repro/verify.h"

/* How to run the C program, and what it printed here. */
char *note_program_usage(const ReproSource *repro, const Verification *verification);

/* `usage` is Markdown that says how to run the `files`. `record` is the result in the journal. If
 * that belongs to a batch that did not build, `batch` is its run error, and otherwise NULL.
 * `shrink_notes` says what shrinking did. */
char *note_text(const ReproSpec *spec, GHashTable *files, const char *usage,
                const CaseRecord *record, const RunError *batch, const GPtrArray *shrink_notes);
