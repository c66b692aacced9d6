/* Finding devices. Each backend is listed, and each driver probed, in a worker. */
#pragma once

#include "harness/runner/found_device.h"

typedef struct {
    GPtrArray *devices;     /* of FoundDevice: those that --device selects */
    GPtrArray *passed_over; /* the ids of the others */
    GPtrArray *absent;      /* of AbsentRecord */
    /* A RunError for a driver that is broken or went wrong when probed, for an unusable target, and
     * for a --driver or --device that gave no device while others did. */
    GPtrArray *run_errors;
} Discovery;

/* A G_OPTION_ERROR means that a --target is malformed, or that no backend takes a --driver file.
 * After a signal it returns early. */
bool discover(Discovery *discovery, const Settings *settings, GError **error);
void discovery_clear(Discovery *discovery);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Discovery, discovery_clear)

/* If no device was found, prints the absences that may explain it. */
void discovery_print_absences(const Discovery *discovery, const Settings *settings);
/* Says why there is no device, and returns the exit status. */
int discovery_complain_empty(const Discovery *discovery);

/* One line for an entry of `absent`. */
char *absence_text(const AbsentRecord *absence);
