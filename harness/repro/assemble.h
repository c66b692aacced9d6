/* Makes a reproducer's C program and Makefile from a failing run and the templates. */
#pragma once

#include "harness/repro/repro_source.h"

/* There must be a ReproApi for the device's backend. */
ReproSource *repro_assemble(ReproSpec spec);
