#pragma once

#include <glib.h>

typedef enum {
    EXIT_AS_EXPECTED = 0,
    EXIT_UNEXPECTED = 1,
    EXIT_USAGE = 64,
    EXIT_HARNESS = 70,
    EXIT_NOTHING_TO_DO = 77,
} ExitStatus;

/* Each takes the whole command line, with its own name second. */
int command_baseline(char **argv);
int command_check(char **argv);
int command_devices(char **argv);
int command_diff(char **argv);
int command_eval(char **argv);
int command_judge(char **argv);
int command_list(char **argv);
int command_report(char **argv);
int command_run(char **argv);

/* Prints one line on standard error, and returns `status`. */
G_GNUC_PRINTF(2, 3) int complain(int status, const char *message, ...);
/* The same for an error: bad usage if it is a G_OPTION_ERROR, else the harness's own failure. */
int complain_of(const GError *error);
