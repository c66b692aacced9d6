/* The kind and the cause of a skip, as a journal holds them. */
#pragma once

#include "base/skip.h"

extern const char *const skip_kind_names[SKIP_KIND_COUNT];
/* The kinds in the words that every report uses. Each can follow a number of cases. */
extern const char *const skip_kind_texts[SKIP_KIND_COUNT];
extern const char *const skip_cause_names[SKIP_CAUSE_COUNT];

/* Journals of version 0.1 give only a skip's reason. This derives the cause from the sentences that
 * that version wrote, and sets `subject` to a new string, which may be empty. */
SkipCause skip_cause_from_reason(const char *reason, char **subject);
/* The same for the kind, which older journals lack. */
SkipKind skip_kind_from_reason(SkipCause cause, const char *reason);
