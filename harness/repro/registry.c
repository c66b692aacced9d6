#include "harness/repro/forms.h"

const TestFormat test_formats[] = {
    { "case", "repro.yaml", write_case, .has_guards = true },
    { "piglit", "repro.cl", write_piglit, "opencl", "cl-program-tester repro.cl" },
    /* -v is the newest Vulkan that Amber may use, and SPIR-V 1.6 needs 1.3. */
    { "amber", "repro.amber", write_amber, "vulkan", "amber -v 1.3 repro.amber",
      .has_second_try = true },
    { 0 },
};
