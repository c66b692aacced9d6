/* A guarded output that is filled and fetched again and again, as fast as the device allows. */
#pragma once

#include "suites/lib/case_run.h"

/* Starts as zeros. */
typedef struct {
    Memory *memory;
    const uint8_t *payload; /* as last fetched, until the next readback_prepare */

    CaseRun *run;
    size_t bytes;          /* that the guards enclose */
    uint8_t *copy;         /* or NULL where the memory is mapped instead */
    const uint8_t *mapped; /* or NULL */
} Readback;

/* Makes it ready for a kernel that writes `bytes`. `room` is the most that it will ever take. */
void readback_prepare(Readback *readback, CaseRun *run, size_t room, size_t bytes);
/* Checks the guards too. False after an error. */
bool readback_fetch(Readback *readback);
void readback_clear(Readback *readback);
