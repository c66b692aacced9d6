/* Reads `requires`. */
#pragma once

#include "suites/user/user_case.h"

/* Adds to what is there. `list` may be NULL. */
bool read_requirements(CaseReader *reader, const YamlNode *list, Requirements *required);
