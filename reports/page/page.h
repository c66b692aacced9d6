/* The gap reports. docs/reports.md describes them. */
#pragma once

#include "reports/journal/run.h"

#define HTML_NAME "report.html"
#define GAPS_NAME "gaps.md"
#define MATRIX_NAME "matrix.csv"
#define ERRORS_NAME "errors.csv"

char *html_render(const Run *run);
char *gaps_render(const Run *run);
char *matrix_render(const Run *run);
char *errors_render(const Run *run);
