/* Compares the outputs of devices with each other. */
#pragma once

#include "references/judge/value_set.h"
#include "suites/lib/case_result.h"
#include "suites/lib/suite.h"

/* One device's outputs in a case on which devices must agree, and the verdict on them. */
typedef struct {
    const char *device;
    GBytes *outputs;   /* from its CaseResult */
    CaseResult result; /* set up by the caller; gets the values for which the device is blamed */
    bool is_tied;      /* a blamed value has as much support as the one that it differs from */
    /* For a reproducer: the first blamed element, and the values that would have agreed. */
    const char *output;
    size_t index;
    ValueRun agreeing;
} DeviceVote;

/* Blames the devices that disagree. Returns false if the outputs do not belong to this case. */
bool user_vote(const Case *test, DeviceVote *votes, unsigned count);
