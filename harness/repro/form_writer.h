/* The functions that write a bug as a test file, one for each format. */
#pragma once

#include "harness/repro/shrunk_bug.h"

/* Appends the test file to `text`, and adds any others that it needs to `files`. Fails with
 * form_cannot if the format cannot say what is allowed. */
typedef bool FormWriter(const ShrunkBug *bug, GString *text, GHashTable *files, GError **error);

FormWriter write_case;
FormWriter write_piglit;
FormWriter write_amber;
