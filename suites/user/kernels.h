/* A case's kernels, in the dialect or native, and their launches. */
#pragma once

#include "suites/user/user_case.h"

enum { DEFAULT_GROUP_SIZE = 64, SPIRV_HEADER_WORDS = 5 };

/* Stops growing at UINT32_MAX. */
uint64_t axes_product(const uint32_t axes[3]);

/* Reads `launch`, `kernel` and `native`, once the ports are known. */
bool read_kernels(Reader *reader, const Node *root, UserCase *test);
void user_kernel_clear(UserKernel *kernel);

/* `node` may be NULL. */
bool read_launch(Reader *reader, const Node *node, const UserCase *test, Launch *launch);
/* The text of a kernel, or a SPIR-V module. Sets the kernel's file, and the line there. */
GString *read_kernel_code(Reader *reader, const Node *node, const UserCase *test, bool is_binary,
                          UserKernel *kernel, unsigned *line);
void user_kernel_add_argument(UserKernel *kernel, const Port *port);
bool read_native(Reader *reader, const Node *root, const Node *node, Language language,
                 UserCase *test);

/* Gives a kernel of no body its text, binds what the text names, and notes how its threads depend
 * on each other. Sets no parameters. */
bool dialect_translate(Reader *reader, const char *text, const UserCase *test, UserKernel *dialect);
/* A port's name within a kernel, which is no word of any language. */
char *dialect_parameter_name(const Port *port);

/* The native kernel for the device if there is one, else the dialect's, else one that it skips. */
const UserKernel *user_kernel_for(const UserCase *test, const DeviceInfo *device);
Kernel *user_kernel_instantiate(const UserCase *test, const DeviceInfo *device);
/* For run_launch. A kernel in the dialect also takes it as its last argument. */
uint64_t user_kernel_threads(const UserCase *test, const Kernel *kernel);
