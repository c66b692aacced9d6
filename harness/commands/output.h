/* The output folder: its lock, its reports, and the files of earlier runs. */
#pragma once

#include "reports/views.h"

/* Creates and locks the folder for the life of the process. A G_OPTION_ERROR means that another
 * run has it. */
bool output_claim(const char *folder, const char *option, GError **error);

/* Fails with a usage error if a file that gpuconform did not write has a name that a run on these
 * `devices` needs. The array holds DeviceRecord. */
bool output_check_names(const char *folder, const GPtrArray *devices, GError **error);

/* Makes way for a run on `devices`. It moves the files of an earlier run, and no others, to a
 * subfolder, says so, and names that in `moved_to`. */
bool output_move_aside(const char *folder, const GPtrArray *devices, char **moved_to,
                       GError **error);

/* Replaces each report atomically, and prints the summary. */
bool output_write_reports(const char *folder, const Journal *journal, GError **error);

/* Whether `path` is the folder, or its journal. */
bool output_holds(const char *folder, const char *path);
/* Where a baseline lies in the folder's run: "" for the run itself, a device's CSV file, or NULL.
 * `path` may be NULL. */
char *output_part(const char *folder, const char *path);

/* The exit status that a run's results give. If every case was skipped, it also prints why. */
int output_exit_status(const Journal *journal);

/* Creates earlier/N in the folder, with the lowest N that is free, and returns its path. */
char *output_make_archive(const char *folder, GError **error);
