/* The files of --caselist, which hold one exact case name a line. */
#pragma once

#include <glib.h>

/* Maps each name in the files to its place, as "PATH:LINE". Errors are usage errors. */
GHashTable *caselist_read(GStrv paths, GError **error);

/* The first listed name, in the alphabet's order, that is not among `names`; or NULL. */
const char *caselist_find_missing(GHashTable *listed, const GPtrArray *names);
