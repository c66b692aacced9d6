/* What is made from a journal. Each view is a function of the run alone. */
#pragma once

#include "reports/journal/journal.h"
#include "reports/journal/run.h"

#define JUNIT_NAME "junit.xml"

typedef bool FileSink(const char *name, const char *text, void *context, GError **error);

/* Hands over one file, or more if one would be too large. Returns how many, or 0 with an error. */
unsigned junit_write(const Run *run, FileSink *sink, void *context, GError **error);
/* `part` counts from 1. */
char *junit_name(unsigned part);

/* A table of counts for each device and suite, and a line of totals. */
char *summary_render(const Run *run);
