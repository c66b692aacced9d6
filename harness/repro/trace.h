/* The episode of a call log in which a case went wrong. See call_log.h. */
#pragma once

#include "base/dtype.h"
#include "harness/runner/channel.h"

typedef struct {
    json_t *units;    /* by the program's number as text */
    json_t *memories; /* likewise: each one's "allocate" event, with its label */
    json_t *steps;    /* the episode's events, up to the bug */
    json_t *part;     /* that the episode belongs to, or NULL */
    json_t *batch;    /* the neighbours that were built */
    json_t *mismatch; /* NULL unless the bug shows as a value */
    GMappedFile *data;
} Trace;

/* With `ends_at_failure` the bug is the last call that failed. Else it is the last mismatch, or
 * the end. Removes the call log's files. A call log that was never started is empty. */
Trace *trace_take(const char *path, bool ends_at_failure);
void trace_free(Trace *trace);

bool step_is(const json_t *step, const char *kind);

const json_t *trace_unit(const Trace *trace, json_int_t program);
const json_t *trace_memory(const Trace *trace, json_int_t number);
/* What lies between a buffer's guards. Memory that no suite labelled holds bytes. */
Dtype memory_type(const json_t *memory);
size_t memory_payload_bytes(const json_t *memory);
const void *trace_bytes(const Trace *trace, const json_t *place, size_t *size);

/* The kernel that a launch runs. */
const json_t *trace_kernel(const Trace *trace, const json_t *launch);

/* The steps on which the mismatch, or else the last step, depends. */
json_t *trace_slice(const Trace *trace);

static inline json_int_t integer_at(const json_t *array, size_t index)
{
    return json_integer_value(json_array_get(array, index));
}

static inline bool record_flag(const json_t *record, const char *key)
{
    return json_is_true(json_object_get(record, key));
}
