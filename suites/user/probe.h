/* What a script does with part of an array between two launches: it compares the values there, or
 * overwrites them. */
#pragma once

#include "suites/lib/buffer.h"

#include <math.h>

typedef enum {
    PROBE_EQUAL, /* floats within the margin, and integers exactly */
    PROBE_NOT_EQUAL,
    PROBE_LESS,
    PROBE_LESS_OR_EQUAL,
    PROBE_GREATER,
    PROBE_GREATER_OR_EQUAL,
    PROBE_NEAR,      /* integers too may be off by the margin */
    PROBE_SAME_BITS, /* as the whole of another array, with its padding */
    PROBE_RMSE,      /* against the whole of another array */
    PROBE_WRITE,
} ProbeKind;

/* Values lie in rows, such as vectors or a matrix's columns, and padding may follow each row. */
typedef struct {
    Dtype type;
    unsigned row, padding; /* both count values */
} RowLayout;

typedef struct {
    double size;
    bool is_percent; /* of the expected value */
} Margin;

typedef struct {
    ProbeKind kind;
    unsigned line;
    unsigned after;        /* how many of the case's launches come before it */
    unsigned array, other; /* among the case's arguments */
    size_t offset;         /* in bytes; a multiple of the type's size */
    RowLayout layout;
    /* The expected values, of probe_value_type and without padding; or the bytes to write. It is
     * NULL where another array is expected. */
    GBytes *values;
    Margin margin;
} ArrayProbe;

/* Amber compares halves as floats, and does not round what it expects to a half. */
static inline Dtype probe_value_type(Dtype type)
{
    return type == DTYPE_F16 ? DTYPE_F32 : type;
}

/* Amber takes a half's highest exponent for an ordinary one, so infinity is 65536, and the NaNs
 * follow. */
static inline bool is_special_half(double number)
{
    return fabs(number) >= 0x1p16 && fabs(number) < 0x1p17;
}

/* Adding this to the bits of a half doubles it. */
enum { HALF_EXPONENT_STEP = 1 << 10 };

/* Where a value lies, counted in values from the start of the first row. */
static inline size_t row_place(RowLayout layout, size_t index)
{
    return index + index / layout.row * layout.padding;
}

void probe_clear(ArrayProbe *probe);

/* Rules on one value of the array, against one of probe_value_type. */
bool probe_allows(const ArrayProbe *probe, uint64_t expected, uint64_t got);

/* `path` is the script's. `other` is used only where another array is expected. */
void probe_run(const ArrayProbe *probe, const char *path, Buffer *buffer, Buffer *other);
