#pragma once

#include "reports/journal/journal.h"

/* Writes a merged journal. The file is replaced atomically. */
bool journal_save(const Journal *journal, const char *path, GError **error);
