/* The parts of reading a kernel that native and portable kernels share. */
#pragma once

#include "suites/user/user_case.h"

/* A step's mapping, and its case's. They are the same in a case that has no `steps`. */
typedef struct {
    const YamlNode *root, *step;
} StepNodes;

/* The step's `launch`, or else the case's; or NULL. */
const YamlNode *step_launch(const StepNodes *nodes);

/* These two leave the value as it is if the mapping does not have the key. */
bool read_flag(CaseReader *reader, const YamlNode *mapping, const char *key, bool *flag);
bool read_axes(CaseReader *reader, const YamlNode *mapping, const char *key, uint32_t axes[3]);

/* `node` may be NULL, which gives one thread for each element of the outputs. */
bool read_launch(CaseReader *reader, const YamlNode *node, const UserCase *test,
                 LaunchSize *launch);

/* Returns a kernel's text or SPIR-V module. Sets the kernel's file, and `line` to where the text
 * starts in that file. */
GString *read_kernel_code(CaseReader *reader, const YamlNode *node, const UserCase *test,
                          bool is_binary, UserKernel *kernel, unsigned *line);

/* The same for OpenCL C, CUDA and HIP, whose `file` may be a list of files to join. */
GString *read_c_code(CaseReader *reader, const YamlNode *node, const UserCase *test,
                     Language language, UserKernel *kernel, unsigned *line);

/* The parameter that takes an array or a scalar of the case. */
Param param_for(const CaseArgument *argument);
/* The parameter that is passed a literal. `arg` takes the literal, and becomes the parameter's. */
Param param_for_literal(const char *name, Literal *literal, Language language, NativeArg *arg);

/* The API that a SPIR-V module is for, as its language; or LANGUAGE_COUNT if the code is text. */
Language module_language(const GString *code);
