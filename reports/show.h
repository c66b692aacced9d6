/* One result in full, as text. */
#pragma once

#include "reports/journal/journal.h"

/* `background` is what background_index_read gives for the result. */
char *show_render(const Journal *journal, const CaseSummary *result, const CaseRecord *background);
