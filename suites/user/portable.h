/* A step's portable kernel: the one in the kernel language, which runs on every API. */
#pragma once

#include "suites/user/kernel_reader.h"

/* Reads `launch` and `kernel`, and refuses a body that has a mistake. */
bool read_portable(CaseReader *reader, const StepNodes *nodes, const UserCase *test,
                   UserStep *step);

/* Makes the portable kernel of a step whose `launch` is set, and whose `portable` has its file and
 * its body, which starts at `line`. It takes all the case's arguments, or only those that the body
 * names. */
bool portable_prepare(CaseReader *reader, const UserCase *test, UserStep *step, unsigned line,
                      bool takes_all);

/* Parses the body for a device. After the case's arguments the kernel takes one more, which is the
 * number of threads that run the body. */
Kernel *portable_instantiate(const UserCase *test, const UserStep *step, const DeviceInfo *device);

/* The number of threads that the step asks for. */
uint64_t portable_threads(const UserStep *step, const Kernel *kernel);
