/* A layer that writes down each call to a device before making it, so that the log survives a
 * crash. A call log is two files: PATH has one event a line, and PATH.data has the bytes that they
 * refer to.
 *
 * The calls fall into episodes. An episode lasts while any memory is allocated, so it depends on no
 * earlier one. */
#pragma once

#include "backends/device.h"
#include "harness/runner/channel.h"

typedef struct CallLog CallLog;

/* Puts the layer on the device, unless it is there already. The device owns it. */
CallLog *call_log_of(Device *device);

/* Starts new files, and records the device's calls from now on. */
bool call_log_start(CallLog *log, const char *path, GError **error);
/* Records nothing more. */
void call_log_stop(CallLog *log);
bool call_log_is_running(const CallLog *log);
/* Closes the files. Returns false if anything could not be written. */
bool call_log_finish(CallLog *log, GError **error);

/* Takes the event. */
void call_log_write(CallLog *log, json_t *event);
/* Returns the place of the bytes in the data file. The next episode overwrites them. */
json_t *call_log_store(CallLog *log, const void *bytes, size_t size);
/* Keeps the data of this episode from being overwritten. */
void call_log_keep(CallLog *log);

json_int_t call_log_memory_number(const CallLog *log, const Memory *memory);

/* Until the log is finished, `observer` is called after each read with what the buffer held. */
typedef void ReadObserver(void *context, const Memory *memory, size_t offset, const void *bytes,
                          size_t size);
void call_log_observe_reads(CallLog *log, ReadObserver *observer, void *context);
