/* Numbers and type names as case files spell them, and values as MPFR holds them. */
#pragma once

#include "base/dtype.h"
#include "suites/user/document.h"

#include <mpfr.h>

/* Holds any value of any type. */
enum { NUMBER_BITS = 64 };

/* The harness's names and the usual aliases, in either case. */
bool dtype_from_alias(const char *name, Dtype *type);
bool read_dtype(Reader *reader, const Node *node, Dtype *type);

/* Floats are rounded once. Any other type takes only what it holds exactly. */
bool number_parse(Dtype type, const char *text, uint64_t *bits);
bool read_value(Reader *reader, const Node *node, Dtype type, uint64_t *bits);
bool read_count(Reader *reader, const Node *node, const char *what, uint64_t least, uint64_t most,
                uint64_t *count);
/* A finite number, exactly as written. A limit's name, such as max, is that of `type`. */
bool read_rational(Reader *reader, const Node *node, const char *what, Dtype type, mpq_ptr value);

void number_load(mpfr_ptr value, Dtype type, uint64_t bits);
/* The nearest value of a floating-point type, ties to even, overflowing as the type does. */
uint64_t number_round(Dtype type, mpfr_srcptr value);
/* The same for floats, but false on overflow; for other types, false unless it is exact. */
bool number_fit(Dtype type, mpfr_srcptr value, uint64_t *bits);
bool rational_fit(Dtype type, mpq_srcptr value, uint64_t *bits);

/* Numbers a type's values in rising order, with both zeros in one place. Not for a NaN. */
uint64_t number_place(Dtype type, uint64_t bits);
uint64_t number_at_place(Dtype type, uint64_t place);
