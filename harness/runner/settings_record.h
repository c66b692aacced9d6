/* Converts between the settings and the journal's header. */
#pragma once

#include "harness/runner/options.h"
#include "reports/journal/run_records.h"

RunHeader *settings_header(const Settings *settings, char **argv);

/* The settings that decided a run's devices, inputs and verdicts, with no case or device filter. */
bool settings_from_header(Settings *settings, const RunHeader *header, GError **error);
