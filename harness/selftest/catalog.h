/* The list of all faults. */
#pragma once

#include "harness/selftest/fault.h"

/* Sorted by kind, with a copy of `faults_of_every_suite` for each suite. It is never freed. */
const GPtrArray *faults_all(void);
/* Returns NULL if no fault has that name. */
const Fault *fault_find(const char *name);
