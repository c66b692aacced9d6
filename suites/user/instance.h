/* Fits a case's kernels to one device. */
#pragma once

#include "suites/user/user_case.h"

/* The native kernel for the device's API, or else the portable one. If there is neither, it is a
 * native one that the device will skip. */
const UserKernel *user_kernel_for(const UserStep *step, const DeviceInfo *device);

Kernel *user_kernel_instantiate(const UserCase *test, const UserStep *step,
                                const DeviceInfo *device);
