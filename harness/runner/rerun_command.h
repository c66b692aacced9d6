/* The commands that the record of a failure suggests. */
#pragma once

#include "harness/runner/found_device.h"

/* Runs just this case on the same inputs. */
char *command_again(const Settings *settings, const FoundDevice *device, const Case *test,
                    const CaseRecord *record);

/* Makes a reproducer of the case or the run error of this name. */
char *command_for_repro(const Settings *settings, const char *device_id, const char *name);
