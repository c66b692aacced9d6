/* Values as people type and read them. */
#pragma once

#include "base/dtype.h"

#include <glib.h>

/* Reads a decimal number, a C hex float, inf, nan or bits:0x... A number is rounded once, to
 * nearest; one that overflows its type is refused. */
bool value_parse(Dtype type, const char *text, uint64_t *bits, GError **error);

/* A hex float or a decimal integer, which value_parse reads back. */
char *value_format(Dtype type, uint64_t bits);
char *value_format_double(double value);

/* The shortest decimal text that reads back as the same value. */
char *value_format_decimal(Dtype type, uint64_t bits);
