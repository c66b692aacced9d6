/* Reads a case's `steps`, or its one kernel as a single step. */
#pragma once

#include "suites/user/user_case.h"

bool read_steps(CaseReader *reader, const YamlNode *root, UserCase *test);
