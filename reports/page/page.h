/* The reports that compare devices with each other. */
#pragma once

#include "reports/journal/journal.h"

#define HTML_NAME "report.html"
#define GAPS_NAME "gaps.md"
#define MATRIX_NAME "matrix.csv"
#define ERRORS_NAME "errors.csv"

char *html_render(const Journal *journal);
char *gaps_render(const Journal *journal);
char *matrix_render(const Journal *journal);
char *errors_render(const Journal *journal);
