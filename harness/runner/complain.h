/* Exit statuses, and messages on standard error. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    EXIT_AS_EXPECTED = 0,
    EXIT_UNEXPECTED = 1,
    EXIT_USAGE = 64,
    EXIT_HARNESS = 70,
    EXIT_NOTHING_TO_DO = 77,
} ExitStatus;

/* Prints one line on standard error, and returns `status`. */
G_GNUC_PRINTF(2, 3) int complain(int status, const char *message, ...);
/* Prints the error. Returns EXIT_USAGE for a G_OPTION_ERROR, and EXIT_HARNESS for any other. */
int complain_of(const GError *error);

/* Sets a G_OPTION_ERROR and returns false. */
G_GNUC_PRINTF(2, 3) bool usage_error(GError **error, const char *message, ...);
