/* The commands that a record offers its reader. */
#pragma once

#include "harness/runner/discovery.h"

/* Runs just this case on the same inputs. */
char *command_again(const Settings *settings, const FoundDevice *device, const Case *test,
                    const json_t *record);

/* Makes a reproducer of the case or the fault of this name. */
char *command_for_repro(const Settings *settings, const char *device_id, const char *name);
