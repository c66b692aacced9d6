#include "harness/repro/forms.h"

const TestFormat test_formats[] = {
    { "case", "repro.yaml", write_case, .has_guards = true },
    { "piglit", "repro.cl", write_piglit, "opencl", "cl-program-tester repro.cl" },
    { 0 },
};
