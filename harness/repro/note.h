/* The Markdown note that goes into a bug report. */
#pragma once

#include "harness/repro/verify.h"

/* `record` is the case's in the journal, and `account` what shrinking did. */
char *note_text(const ReproSource *repro, const json_t *record, const GPtrArray *shrink_notes,
                const Verification *verification);
