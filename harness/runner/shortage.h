/* Tells a host that has run out of disk space or memory from a driver that has a bug. Both make a
 * worker crash or a call fail, but only the second may be recorded as a result. */
#pragma once

#include "reports/journal/case_record.h"

#include <stdint.h>
#include <sys/types.h>

/* How close a worker has come to its resource limits. */
typedef struct {
    uint64_t memory_limit; /* on its address space or its data; 0 for none */
    uint64_t least_memory_left;
    uint64_t file_size_limit; /* 0 for none */
} Headroom;

/* Call it now and then, since a process that has died no longer shows how much memory it used. */
void headroom_update(Headroom *headroom, pid_t worker);

/* If the step went wrong while the host was short of something, this says of what. Otherwise it
 * returns NULL. The signs are a full disk or a worker near its limit, and what the driver says. */
char *shortage_behind(const CaseRecord *result, const Headroom *headroom);
