/* The socket between the supervisor and a worker. It carries one JSON object a line. */
#pragma once

#include "base/text.h"

#include <stdbool.h>

/* The worker's end. */
enum { CHANNEL_FD = 3 };

bool channel_send(int fd, const json_t *message);

/* Paths are bytes and JSON strings are not, so requests carry them escaped. */
json_t *channel_from_path(const char *path);
char *channel_to_path(const json_t *text);
