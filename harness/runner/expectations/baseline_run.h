/* An earlier run as a baseline.
 *
 * Whoever names a run that had no baseline accepts its failures. A run that was itself held to a
 * baseline passes that baseline on, with only its improvements. Otherwise a job that always names
 * its last run would accept each new failure by running twice. */
#pragma once

#include "harness/runner/expectations/baseline.h"
#include "reports/journal/writer.h"

/* `path` is a run, a baseline file, or a folder of such files. Errors are usage errors. */
Baseline *baseline_read(const char *path, GError **error);

/* Copies into a journal what its run is held to, since the run may end without a result for some
 * of those cases, or without the device. */
bool baseline_write_accepted(JournalWriter *writer, const DeviceBaseline *accepted, GError **error);
