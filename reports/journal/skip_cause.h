/* The cause of a skip, as a journal holds it. */
#pragma once

#include "base/skip.h"

extern const char *const skip_cause_names[SKIP_CAUSE_COUNT];

/* Journals of version 0.1 give only a skip's reason. This derives the cause from the sentences that
 * that version wrote, and sets `subject` to a new string, which may be empty. */
SkipCause skip_cause_from_reason(const char *reason, char **subject);
