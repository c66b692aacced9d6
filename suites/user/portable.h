/* A case's portable kernel: the one in the kernel language, which runs on every API. */
#pragma once

#include "suites/user/user_case.h"

/* Reads `launch` and `kernel`, and refuses a body that has a mistake. */
bool read_portable(CaseReader *reader, const YamlNode *root, UserCase *test);

/* Parses the body for a device. After the case's arguments the kernel takes one more, which is the
 * number of threads that run the body. */
Kernel *portable_instantiate(const UserCase *test, const DeviceInfo *device);

/* The number of threads that the case asks for. */
uint64_t portable_threads(const UserCase *test, const Kernel *kernel);
