/* The parts of reading a kernel that native and portable kernels share. */
#pragma once

#include "suites/user/user_case.h"

/* `node` may be NULL, which gives one thread for each element of the outputs. */
bool read_launch(CaseReader *reader, const YamlNode *node, const UserCase *test,
                 LaunchSize *launch);

/* Returns a kernel's text or SPIR-V module. Sets the kernel's file, and `line` to where the text
 * starts in that file. */
GString *read_kernel_code(CaseReader *reader, const YamlNode *node, const UserCase *test,
                          bool is_binary, UserKernel *kernel, unsigned *line);

/* Gives the kernel a parameter for the argument. */
void add_param_for(Kernel *kernel, const CaseArgument *argument);

/* The API that a SPIR-V module is for, as its language; or LANGUAGE_COUNT if the code is text. */
Language module_language(const GString *code);
