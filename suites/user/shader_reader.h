/* Reads what only a native kernel for Vulkan has. */
#pragma once

#include "suites/user/user_case.h"

#define SHADER_KEYS " passing bindings constants"

/* `node` is the kernel's mapping, and `user` has its code, its options and its parameters. What
 * is passed by value and needs the module's layout moves from the parameters to the setup. */
bool read_shader(CaseReader *reader, const YamlNode *node, const UserCase *test, UserKernel *user);
