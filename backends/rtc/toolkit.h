/* Finds the parts of a CUDA toolkit or a ROCm installation. Errors are as in library.h. */
#pragma once

#include "backends/rtc/library.h"
#include "backends/target.h"

/* Opens NVRTC or hiprtc: `file`, or the installed one if that is empty. For AMD, `file` may also be
 * HIP's runtime, which stands for the compiler of its installation. */
void *toolkit_open_compiler(Vendor vendor, const char *file, GError **error);

/* Opens AMD's HIP runtime, with its symbols global: `file`, or the installed one if that is NULL.
 */
void *rocm_open_runtime(const char *file, GError **error);

/* The library of the same ROCm release in the folder of `file`, or NULL if there is none. `stem` is
 * its name up to ".so". */
char *rocm_sibling(const char *file, const char *stem);

/* The folder of CUDA's headers for the NVRTC in `library_folder`, or NULL. */
char *cuda_find_headers(const char *library_folder);

/* Sets the skip for a libcuda.so.1 that answers CUDA_ERROR_STUB_LIBRARY. */
void cuda_lacks_real_driver(GError **error);
