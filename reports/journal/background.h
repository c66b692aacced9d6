/* What only `show` reads of a result: its kernel, a sample of its values, and its build's log.
 * Every result has these, and neighbours have much of them in common, so the journal holds them
 * compressed, many cases to a record. */
#pragma once

#include "reports/journal/journal.h"

/* Collects the backgrounds of results until they are written. */
typedef struct Backgrounds Backgrounds;

Backgrounds *backgrounds_new(void);
void backgrounds_free(Backgrounds *backgrounds);

/* Moves the background out of the record. A result that went wrong or deviates keeps its kernel,
 * which the reports show too. */
void backgrounds_take(Backgrounds *backgrounds, CaseRecord *record);
/* Empties the collection into a list of BackgroundRecord. Unless `all` is set, it leaves those that
 * are still too few to compress well, for a few seconds. */
GPtrArray *backgrounds_pack(Backgrounds *backgrounds, bool all);

/* Drops the background of a record. */
void background_remove(CaseRecord *record);

/* Finds the backgrounds of one device's results in a journal, which must outlive it. */
typedef struct BackgroundIndex BackgroundIndex;

BackgroundIndex *background_index_new(const Journal *journal, const char *device);
void background_index_free(BackgroundIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BackgroundIndex, background_index_free)

/* Returns a record that holds only the case's background. It is empty if the journal has none, or
 * has a damaged one. */
CaseRecord *background_index_read(BackgroundIndex *index, const char *name);
