/* What a worker does to its device, written down before each call so that a crash leaves it behind.
 * A call log is two files: PATH has an event a line, and PATH.data the bytes that they refer to.
 *
 * An episode lasts while any memory is allocated, so it depends on nothing that came before. */
#pragma once

#include "backends/device.h"
#include "harness/runner/channel.h"

/* Ends any earlier call log. From now on the device's calls are recorded. */
bool tape_start(Device *device, const char *path, GError **error);
/* Nothing more is recorded. */
void tape_stop(void);
bool tape_is_running(void);
/* Returns false if anything could not be written. */
bool tape_finish(GError **error);

/* Takes the event. */
void tape_write(json_t *event);
/* Returns the place of the bytes in the data, where they stay only until the episode ends. */
json_t *tape_store(const void *bytes, size_t size);
/* Keeps the data of this episode for good. */
void tape_keep(void);

json_int_t tape_memory_number(const Memory *memory);

/* Called with what a buffer held, after each read. */
typedef void TapeReader(void *context, const Memory *memory, size_t offset, const void *bytes,
                        size_t size);
void tape_on_read(TapeReader *reader, void *context);
