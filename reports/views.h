/* The JUnit file and the summary on the terminal. Like every report, they depend on nothing but the
 * journal. */
#pragma once

#include "reports/journal/journal.h"

#define JUNIT_NAME "junit.xml"

typedef bool FileSink(const char *name, const char *text, void *context, GError **error);

/* Gives the sink one file, or several if one would be too large. Returns how many, or 0 after an
 * error. */
unsigned junit_write(const Journal *journal, FileSink *sink, void *context, GError **error);
/* `part` counts from 1. */
char *junit_name(unsigned part);

/* A table of counts for each device and suite, and a line of totals. */
char *summary_render(const Journal *journal);
