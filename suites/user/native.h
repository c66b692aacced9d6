/* Reads a kernel that is written in one API's own language. */
#pragma once

#include "suites/user/kernel_reader.h"

/* `node` is the kernel's mapping, which stands under the key of `language`. */
bool read_native(CaseReader *reader, const StepNodes *nodes, const YamlNode *node,
                 Language language, const UserCase *test, UserStep *step);
