/* Reads a kernel in one API's own language. */
#pragma once

#include "suites/user/user_case.h"

/* `node` is the language's entry under `native`, and `root` is the whole case. */
bool read_native(CaseReader *reader, const YamlNode *root, const YamlNode *node, Language language,
                 UserCase *test);
