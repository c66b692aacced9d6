/* A result in words. */
#pragma once

#include "reports/journal/case_record.h"

/* Sets the reason of a failed case from its counts. */
void explain_failure(CaseRecord *record);

/* The lines that explain a result: its reason, its worst values, and the commands to go on with. */
char *explain_result(const CaseRecord *record);

/* Appends the value, its exact result and what is allowed, as whole lines. */
void explain_mismatch(GString *text, const MismatchRecord *mismatch);
