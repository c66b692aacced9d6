#pragma once

#include "base/text.h"

#include <stdbool.h>

typedef enum {
    STATUS_PASS,
    STATUS_FAIL,
    STATUS_SKIP,
    STATUS_COMPILED,
    STATUS_ERROR,
    STATUS_CRASH,
    STATUS_TIMEOUT,
    STATUS_COUNT
} Status;

extern const char *const status_names[STATUS_COUNT];

bool status_from_name(const char *name, Status *status);

/* A status that this version does not know counts as an error, never as a pass. */
Status record_status(const json_t *record);

static inline bool status_is_bad(Status status)
{
    return status == STATUS_FAIL || status >= STATUS_ERROR;
}

static inline bool status_is_judged(Status status)
{
    return status == STATUS_PASS || status == STATUS_FAIL;
}

void record_extend_reason(json_t *record, const char *addition);

/* The reason of a failed case, from its counts. */
json_t *failure_reason(const json_t *record);

/* The lines that explain a case or fault record: its worst values, counts and reason. */
char *record_details(const json_t *record);
