/* One result in full, as text. */
#pragma once

#include "reports/journal/journal.h"

/* `backgrounds` is what journal_backgrounds gives for the result's device. */
char *show_render(const Journal *journal, const CaseSummary *result, const json_t *backgrounds);
