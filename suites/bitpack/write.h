/* Stores and additions that must change their own field and nothing else. */
#pragma once

#include "suites/bitpack/access.h"

void write_run(const FieldAccess *access, CaseRun *run);
