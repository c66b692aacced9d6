/* Finding devices. Each backend is listed, and each driver probed, in a child process. */
#pragma once

#include "harness/child.h"
#include "harness/options.h"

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
    json_t *faults; /* drivers that crashed, hung or failed when probed, and unusable targets */
} Discovery;

/* A G_OPTION_ERROR means that a --target is malformed, or that no backend takes a --driver file.
 * After a signal it returns early. */
bool discover(Discovery *discovery, const Settings *settings, GError **error);
void discovery_clear(Discovery *discovery);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Discovery, discovery_clear)

/* Says why there is no device, and returns the exit status. */
int discovery_complain_empty(const Discovery *discovery);

/* One line for an entry of `absent`. */
char *absence_text(const json_t *absence);
