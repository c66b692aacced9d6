/* A layer stands between a Device and its backend, in order to watch or change the calls. */
#pragma once

#include "backends/device.h"

/* Make this the first member of the layer's state. The `context` that its functions are given
 * points to that state. */
typedef struct {
    Backend backend; /* passes every call on; replace the functions that the layer needs */
    const Backend *next;
    Context *next_context;
    GDestroyNotify free; /* frees the whole state */
} Layer;

/* The device owns the layer until it is closed, or until layer_pop. */
void layer_push(Device *device, Layer *layer, GDestroyNotify free_layer);
/* Removes and frees the layer that was pushed last. */
void layer_pop(Device *device);
