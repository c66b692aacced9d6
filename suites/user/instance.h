/* Chooses a case's kernel for one device. */
#pragma once

#include "suites/user/user_case.h"

/* Returns the native kernel in a language that the device takes, or else the portable kernel. If
 * there is neither, it returns another native kernel, which the device will skip. */
const UserKernel *user_kernel_for(const UserCase *test, const DeviceInfo *device);

Kernel *user_kernel_instantiate(const UserCase *test, const DeviceInfo *device);
