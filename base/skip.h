/* Why a case, or a whole driver, is skipped. A skip travels as a GError whose message is the reason
 * that a person reads. Its kind, cause and subject let reports group skips without reading the
 * message. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Who would have to change for the case to run. Where the device lacks something that gpuconform
 * could not use either, the kind is SKIP_DEVICE. */
typedef enum {
    SKIP_API,       /* the API has no such operation, or promises nothing for it, on any device */
    SKIP_DEVICE,    /* the API has it, but this device, its driver or its compiler does not */
    SKIP_HARNESS,   /* gpuconform cannot test it, which says nothing about the backend */
    SKIP_REQUESTED, /* the user left it out, as with a skips file or --without */
    SKIP_KIND_COUNT
} SkipKind;

typedef enum {
    SKIP_OTHER,        /* only the reason describes it */
    SKIP_TYPE,         /* the subject is the number format that is missing */
    SKIP_FEATURE,      /* the subject names what is missing, such as "subgroups" */
    SKIP_OPERATION,    /* an operation is missing; the subject is the operands' format */
    SKIP_LIMIT_NAME,   /* the language has no name for a limit of a format */
    SKIP_LANES,        /* the language has no such vector; the subject is the number of lanes */
    SKIP_LANGUAGE,     /* the device does not take the language of a native kernel */
    SKIP_CONVERSION,   /* the language has no conversion between two formats */
    SKIP_SATURATION,   /* it has the conversion, but not one that saturates */
    SKIP_ROUNDING,     /* it has the conversion, but not in this rounding mode */
    SKIP_ROOM,         /* the subject needs too many bytes: "arguments" or "work-group memory" */
    SKIP_BUFFER_COUNT, /* the device cannot bind so many buffers */
    SKIP_BUFFER_SIZE,
    SKIP_GROUP_SIZE,
    SKIP_FAULT_DOES_NOT_FIT, /* the self-test has no kernel to plant its fault in */
    SKIP_LISTED,             /* a skips file names the case */
    SKIP_CAUSE_COUNT
} SkipCause;

/* Sets a skip and returns false. `subject` is NULL for a cause that has none. */
G_GNUC_PRINTF(5, 6)
bool skip_set(GError **error, SkipKind kind, SkipCause cause, const char *subject,
              const char *reason, ...);
/* Sets a SKIP_FEATURE whose reason is "SUBJECT: WHY", and returns false. */
G_GNUC_PRINTF(4, 5)
bool skip_lacks(GError **error, SkipKind kind, const char *subject, const char *why, ...);
/* Sets a SKIP_OTHER and returns false. */
G_GNUC_PRINTF(3, 4) bool skip_because(GError **error, SkipKind kind, const char *reason, ...);

/* `error` may be NULL. */
bool error_is_skip(const GError *error);
SkipKind skip_kind(const GError *skip);
SkipCause skip_cause(const GError *skip);
/* An interned string, or NULL. */
const char *skip_subject(const GError *skip);
