#pragma once

#include <glib.h>

/* An id such as opencl-nvidia-h100-80gb-hbm3-2-label, which is added to the set `taken`. Of
 * identical cards the first has no ordinal, so that adding a card renames none. */
char *device_id_new(GHashTable *taken, const char *backend, const char *family, const char *label);
