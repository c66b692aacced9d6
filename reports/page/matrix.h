/* A run as a table of cases against devices. */
#pragma once

#include "reports/journal/run.h"

/* What a cell shows. Where one must speak for several, the first in this order does. */
typedef enum {
    MARK_CRASHED, /* or hung */
    MARK_WRONG,
    MARK_ERROR,
    MARK_DEVIATING,
    MARK_WEAK, /* see weak_pass.h */
    MARK_EMULATED,
    MARK_RIGHT,
    MARK_COMPILED,
    MARK_UNSUPPORTED,
    MARK_NOT_RUN,
    MARK_COUNT
} Mark;

extern const char *const mark_names[MARK_COUNT];

/* NULL is a case that was not run. */
Mark mark_of(const Result *result);

/* The mark's name for the files that scripts read. In those, a weak pass has the name that it would
 * have if it were not weak, and weak_pass_text goes beside it. */
const char *mark_word(const Result *result);

static inline bool mark_is_bad(Mark mark)
{
    return mark <= MARK_ERROR;
}

typedef struct {
    const char *id;
    char *backend;
    const json_t *record; /* NULL if the journal has none */
    const Result **cells; /* one for each name */
    bool has_baseline;    /* without one every failure is new, which is no news */
} Column;

typedef struct {
    const Run *run;
    GPtrArray *names; /* of every case that was planned or run, sorted */
    Column *columns;  /* sorted by id */
    unsigned width;
    bool has_baseline; /* some column has */
} Matrix;

Matrix matrix_of(const Run *run);
void matrix_clear(Matrix *matrix);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Matrix, matrix_clear)

/* The length of a name's first parts: 1 is its suite, 2 adds the operator and 3 the type. */
size_t name_prefix(const char *name, unsigned parts);
/* One part, counted from 0, or "" if the name is too short. */
char *name_part(const char *name, unsigned index);
/* The end of the rows from `first` on that share their first parts. */
unsigned matrix_span(const Matrix *matrix, unsigned first, unsigned parts);
