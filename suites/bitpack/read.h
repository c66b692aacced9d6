/* Fields read as integers, or as digits that a scale turns into floats. */
#pragma once

#include "suites/bitpack/access.h"

void read_run(const FieldAccess *access, CaseRun *run);
