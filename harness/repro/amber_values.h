/* Writes values as Amber reads them, and expectations that allow just what a bug's contract does.
 */
#pragma once

#include "harness/repro/shrunk_bug.h"

/* The values' own type if Amber can spell them all in it, or else the type of their bits. */
Dtype amber_type_for(const Array *values);

/* Many different values go into a file of their own. */
void amber_append_buffer(GString *text, GHashTable *files, const char *name, Dtype type,
                         const Array *values);

/* Sets the type that the bug's output must be declared with. */
bool amber_append_expectations(GString *text, const ShrunkBug *bug, Dtype *buffer_type,
                               GError **error);
