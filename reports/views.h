/* What is made from a journal. Each view is a function of the run alone. */
#pragma once

#include "reports/journal.h"
#include "reports/run.h"

#define JUNIT_NAME "junit.xml"

char *junit_render(const Run *run);

/* A table of counts for each device and suite, and a line of totals. */
char *summary_render(const Run *run);
