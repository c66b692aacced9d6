/* Rows of random floats, whose sums are rounded. docs/suites.md derives the bound. */
#pragma once

#include "suites/cumsum/scan.h"

/* Whether, in rows this long, the bound of every contract rejects one dropped element. */
bool rounded_is_decisive(Dtype type, size_t extent);

/* Scans such rows and holds every sum to the bound. `where` describes the tensor. */
void rounded_check(CaseRun *run, const Scan *scan, Rows rows, const char *where);
