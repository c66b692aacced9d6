/* Reads the `arguments` of a native kernel. */
#pragma once

#include "suites/user/user_case.h"

/* Gives the kernel its parameters. `list` may be NULL, which passes all but the shared arrays. */
bool read_native_arguments(CaseReader *reader, const YamlNode *list, const UserCase *test,
                           UserKernel *kernel);
