/* The limits on what a case file may hold. A file is refused as soon as it passes one of them.
 * docs/case-files.md lists them. */
#pragma once

#include <stdint.h>

enum {
    CASE_MAX_FORMAT = 1,
    CASE_MAX_TEXT_BYTES = 16 << 20,     /* a case file, or a kernel's */
    CASE_MAX_DEPTH = 32,                /* of lists and mappings, and of a shape */
    CASE_MAX_NODES = 2000000,           /* in a file, with its aliases expanded */
    CASE_MAX_EXPANDED_BYTES = 64 << 20, /* likewise */
    CASE_MAX_KEYS = 256,                /* in one mapping */
    CASE_MAX_NAME = 64,
    CASE_MAX_NUMBER = 1100, /* characters; any double can be written out in full */
    CASE_MAX_ARRAY_BYTES = 1 << 30,
    CASE_MAX_AGREEING_BYTES = 16 << 20, /* of a case; the supervisor holds them for every device */
    CASE_MAX_FORMULA_STEPS = 2000,
    CASE_MAX_FORMULA_DEPTH = 100,
    CASE_MAX_FORMULA_VALUES = 1 << 25, /* that a formula's sums and products keep in memory */
    CASE_MAX_BINDING = 1023,
    CASE_MAX_SET = 31,
    CASE_MAX_STEPS = 1000,
    CASE_MAX_LAUNCHES = 100000, /* of a case, with its steps repeated */
    CASE_MAX_CASES = 100000,
};

/* This limits the memory that is kept from files, and separately the arrays of one case. */
#define CASE_MAX_TOTAL_BYTES (UINT64_C(4) << 30)
