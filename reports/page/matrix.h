/* A run as a table of cases against devices. */
#pragma once

#include "reports/journal/journal.h"

/* What a cell shows. Where one mark stands for several cases, it is the first in this order. */
typedef enum {
    MARK_CRASHED, /* or hung */
    MARK_WRONG,
    MARK_ERROR,
    MARK_DEVIATING,
    MARK_WEAK, /* see weak_pass.h */
    MARK_EMULATED,
    MARK_RIGHT,
    MARK_COMPILED,
    MARK_UNSUPPORTED, /* by this device */
    MARK_NOT_IN_API,
    MARK_TURNED_OFF, /* --without has the device count as lacking it */
    MARK_UNTESTABLE, /* by gpuconform */
    MARK_NOT_RUN,
    MARK_COUNT
} Mark;

extern const char *const mark_names[MARK_COUNT];

/* NULL is a case that was not run. */
Mark mark_of(const CaseSummary *result);

/* The mark's name for the files that scripts read. In those, a weak pass has the name that it would
 * have if it were not weak, and weak_pass_text goes beside it. A skip is "unsupported" unless a
 * skips file listed it, and its kind goes beside it. */
const char *mark_word(const CaseSummary *result);

static inline bool mark_is_bad(Mark mark)
{
    return mark <= MARK_ERROR;
}

static inline bool mark_is_lack(Mark mark)
{
    return mark >= MARK_UNSUPPORTED && mark <= MARK_TURNED_OFF;
}

typedef struct {
    const char *id;
    char *backend;
    DeviceRecord *device;
    const CaseSummary **cells; /* one for each name */
    bool has_baseline; /* without one every failure counts as new, so none is marked as new */
} MatrixColumn;

typedef struct {
    const Journal *journal;
    GPtrArray *names;      /* of every case that was planned or run, sorted */
    MatrixColumn *columns; /* sorted by id */
    unsigned width;
    bool has_baseline; /* at least one column has a baseline */
} ResultMatrix;

ResultMatrix matrix_of(const Journal *journal);
void matrix_clear(ResultMatrix *matrix);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ResultMatrix, matrix_clear)

/* The length of a name's first parts: 1 is its suite, 2 adds the operator and 3 the type. */
size_t name_prefix(const char *name, unsigned parts);
/* One part, counted from 0, or "" if the name is too short. */
char *name_part(const char *name, unsigned index);
/* The end of the rows from `first` on that share their first parts. */
unsigned matrix_span(const ResultMatrix *matrix, unsigned first, unsigned parts);
