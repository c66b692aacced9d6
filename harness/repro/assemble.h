/* Makes a reproducer's C program and Makefile from a failing run and the templates. */
#pragma once

#include "harness/repro/repro_source.h"

/* Whether there is a template for the device's API. */
bool repro_has_template(const DeviceRecord *device);

ReproSource *repro_assemble(ReproSpec spec);
