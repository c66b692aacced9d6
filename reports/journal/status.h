/* How a case ended. */
#pragma once

#include <stdbool.h>

typedef enum {
    STATUS_PASS,
    STATUS_FAIL,
    STATUS_SKIP,
    STATUS_COMPILED,
    STATUS_ERROR,
    STATUS_CRASH,
    STATUS_TIMEOUT,
    STATUS_COUNT,
    STATUS_NONE = STATUS_COUNT, /* as an expected status: the baseline has no entry */
} Status;

extern const char *const status_names[STATUS_COUNT];

bool status_from_name(const char *name, Status *status);

/* An error, a crash or a timeout: the case did not get as far as a verdict. */
static inline bool status_is_abnormal(Status status)
{
    return status == STATUS_ERROR || status == STATUS_CRASH || status == STATUS_TIMEOUT;
}

static inline bool status_is_bad(Status status)
{
    return status == STATUS_FAIL || status_is_abnormal(status);
}

static inline bool status_is_judged(Status status)
{
    return status == STATUS_PASS || status == STATUS_FAIL;
}
