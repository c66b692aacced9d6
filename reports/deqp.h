/* The files and status words of deqp-runner, which Mesa's CI uses. */
#pragma once

#include "reports/journal/journal.h"

#define RESULTS_NAME "results.csv"
#define FAILURES_NAME "failures.csv"

/* The word for a status in a baseline. deqp-runner has none for an error, so that is a Fail. */
const char *deqp_word(Status status);

/* The status that a word in a baseline expects. Letter case is ignored. */
bool deqp_read_status(const char *word, Status *status);

/* Writes one device's two files. Known failures are in `failures` too, so it can be the next
 * baseline. */
void deqp_render(const Journal *journal, const char *device, GString *results, GString *failures);
