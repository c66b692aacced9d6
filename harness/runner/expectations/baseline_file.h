/* Baseline files: deqp-runner's name,Status lines, and directives that it takes for comments.
 * docs/baselines.md describes the format. All errors are usage errors. */
#pragma once

#include "harness/runner/expectations/baseline.h"

/* `path` is a file, which holds for every device, or a folder of files named by device id. */
Baseline *baseline_read_files(const char *path, GError **error);
/* Parses one file's lines. `device` is the id that the file is named after, or NULL. */
Baseline *baseline_parse(const char *path, const char *device, GStrv lines, GError **error);

/* Whether a file, or one of its failures, has only a name and a status, as deqp-runner's have. */
bool baseline_has_plain_entries(const Baseline *baseline);

/* The file in a folder of baselines that is for this id, or NULL. */
char *baseline_file_of(const char *folder, const char *id);

/* The lines of a known failure: the entry, and its figures if it has any. */
void baseline_format_entry(GString *text, const char *name, const BaselineEntry *entry);
/* Only the second of those lines. */
void baseline_format_measurement(GString *text, const char *name, const BaselineEntry *entry);
/* The lines that list the known run errors, and the cases of `entries` that are not skips. */
void baseline_format_lists(GString *text, GHashTable *run_errors, GHashTable *entries);
