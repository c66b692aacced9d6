#include "harness/repro/forms.h"

const TestFormat test_formats[] = {
    { "case", "repro.yaml", write_case, .has_guards = true },
    { "piglit", "repro.cl", write_piglit, "opencl", "cl-program-tester repro.cl" },
    { "amber", "repro.amber", write_amber, "vulkan", "amber -v 1.1 repro.amber",
      .has_second_try = true },
    { 0 },
};
