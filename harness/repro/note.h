/* The Markdown note that goes into a bug report. */
#pragma once

#include "harness/repro/verify.h"

/* `record` is the result in the journal. If that belongs to a batch that did not build, `batch` is
 * its run error, and otherwise NULL. `shrink_notes` says what shrinking did. */
char *note_text(const ReproSource *repro, const CaseRecord *record, const RunError *batch,
                const GPtrArray *shrink_notes, const Verification *verification);
