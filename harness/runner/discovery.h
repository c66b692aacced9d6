/* Finding devices. Each backend is listed, and each driver probed, in a child process. */
#pragma once

#include "harness/runner/child.h"
#include "harness/runner/options.h"

typedef struct {
    const char *id;  /* in `record` */
    json_t *record;  /* the journal's device record */
    json_t *address; /* what a worker needs to open it */
    Child *prober;   /* has the driver loaded, and can be taken as the first worker; or NULL */
} FoundDevice;

typedef struct {
    GPtrArray *devices;  /* those that --device selects */
    json_t *passed_over; /* the ids of the others */
    json_t *absent;      /* backends and drivers with no device, each with a reason */
    /* What makes the exit status 1: a driver that is broken or went wrong when probed, an unusable
     * target, and a --driver or --device that gave no device while others did. */
    json_t *faults;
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
char *absence_text(const json_t *absence);
