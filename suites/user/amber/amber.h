/* Reads Amber's compute scripts. docs/piglit-amber.md describes what is taken. */
#pragma once

#include "suites/user/user_case.h"

/* Adds one case, from AmberScript or from VkScript. As in Amber, the first line tells which. */
bool read_amber_file(CaseReader *reader, const char *text, const char *name, GPtrArray *cases);
