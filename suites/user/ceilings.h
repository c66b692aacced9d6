/* What a case file may hold. Files of either kind are refused as soon as they pass one of these,
 * and docs/case-files.md states them. */
#pragma once

#include <stdint.h>

enum {
    CEILING_FORMAT = 1,
    CEILING_TEXT_BYTES = 16 << 20,     /* a case file, or a kernel's */
    CEILING_DEPTH = 32,                /* of lists and mappings, and of a shape */
    CEILING_NODES = 2000000,           /* in a file, with its aliases expanded */
    CEILING_EXPANDED_BYTES = 64 << 20, /* likewise */
    CEILING_KEYS = 256,                /* in one mapping */
    CEILING_NAME = 64,
    CEILING_NUMBER = 1100, /* characters; any double can be written out in full */
    CEILING_ARRAY_BYTES = 1 << 30,
    CEILING_AGREEING_BYTES = 16 << 20, /* of a case; the supervisor holds them for every device */
    CEILING_FORMULA_STEPS = 2000,
    CEILING_FORMULA_DEPTH = 100,
    CEILING_BINDING = 1023,
    CEILING_CASES = 100000,
};

/* All that is kept from files, and also the arrays of one case. */
#define CEILING_TOTAL_BYTES (UINT64_C(4) << 30)
