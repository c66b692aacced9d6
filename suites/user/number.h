/* Numbers and type names as case files spell them, and values as MPFR holds them. */
#pragma once

#include "base/dtype.h"
#include "suites/user/document.h"

#include <mpfr.h>

/* This precision holds any value of any type exactly. */
enum { NUMBER_BITS = 64 };

/* Takes gpuconform's own names and the usual aliases, in upper or lower case. */
bool dtype_from_alias(const char *name, Dtype *type);
bool read_dtype(CaseReader *reader, const YamlNode *node, Dtype *type);

/* Floats are rounded once. Any other type takes only what it holds exactly. */
bool number_parse(Dtype type, const char *text, uint64_t *bits);
bool read_value(CaseReader *reader, const YamlNode *node, Dtype type, uint64_t *bits);
bool read_count(CaseReader *reader, const YamlNode *node, const char *what, uint64_t least,
                uint64_t most, uint64_t *count);
/* A finite number, exactly as written. A limit's name, such as max, is that of `type`. */
bool read_rational(CaseReader *reader, const YamlNode *node, const char *what, Dtype type,
                   mpq_ptr value);

void number_load(mpfr_ptr value, Dtype type, uint64_t bits);
/* The nearest value of a floating-point type, ties to even, overflowing as the type does. */
uint64_t number_round(Dtype type, mpfr_srcptr value);
/* The same for floats, but false on overflow; for other types, false unless it is exact. */
bool number_fit(Dtype type, mpfr_srcptr value, uint64_t *bits);
/* As number_round for floats. For other types it is the nearest value, which may be an end. */
uint64_t number_nearest(Dtype type, mpfr_srcptr value);
bool rational_fit(Dtype type, mpq_srcptr value, uint64_t *bits);

/* An ordinal numbers a type's values in rising order. Both zeros have the same one, and a NaN has
 * none. */
uint64_t number_ordinal(Dtype type, uint64_t bits);
uint64_t number_at_ordinal(Dtype type, uint64_t ordinal);
