/* The terms of one case: one kernel computes them all, each from loads of its own. */
#pragma once

#include "suites/integer/term.h"
#include "suites/lib/case_run.h"

typedef struct {
    Dtype type;
    GArray *terms;    /* Term */
    GArray *launches; /* TermArguments, under each of which every term can be defined */
} Sheet;

Sheet *sheet_new(Dtype type);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

/* Keeps the term unless its constants or the arguments leave it undefined. */
void sheet_offer(Sheet *sheet, const Term *term);

Kernel *sheet_kernel(const Sheet *sheet, const char *name, const DeviceInfo *device);
void sheet_run(const Sheet *sheet, CaseRun *run);
