#include "harness/repro/forms.h"

const TestFormat test_formats[] = {
    { "case", "repro.yaml", write_case, .has_guards = true },
    { 0 },
};
