/* The Markdown note that goes into a bug report. */
#pragma once

#include "harness/repro/proof.h"

/* `record` is the case's in the journal, and `account` what shrinking did. */
char *note_text(const Draft *draft, const json_t *record, const GPtrArray *account,
                const Proof *proof);
