/* A set of case names in few lines. Names that differ in one of their dotted parts share a line,
 * such as math.(cos|sin).(f32|f64).v1, which stands for exactly those four. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sorted lines that hold each of the `names` once, and no other. */
GPtrArray *name_set_fold(const GPtrArray *names);

/* The names that one such line stands for, or NULL if it is malformed or stands for millions. */
GPtrArray *name_set_unfold(const char *line);
