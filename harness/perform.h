#pragma once

#include "harness/records.h"
#include "suites/trial.h"

/* Runs a case whose kernels are built, or on a compile-only device does not. Returns its record. */
json_t *perform_case(const Case *test, Trial *trial);
