/* The Vulkan and OpenCL drivers that can be told to compile for a GPU that is not there. This code
 * loads none of them, so the supervisor may use it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *prefix;   /* of its targets' names; the family follows */
    const char *families; /* a pattern for the names that a family can have */
    const char *backend;
    const char *title;
    const char *examples; /* of families, for messages */
    const char *library;  /* part of its library's name, by which a driver's file is recognised */
    const char *places;   /* a pattern for glob(3); NULL for the folder that adreno.sh fills */
    const char *remedy;   /* how to get it */
    const char *family_variable;
    const char *variables[4]; /* others that it needs, as NAME=VALUE */
    const char *shim;         /* a library beside the driver's file that must be preloaded */
} TargetDriver;

/* The driver of a target such as "radv-vega20", or NULL. */
const TargetDriver *target_driver_of(const char *target);
/* Whether a --driver file is this driver. */
bool target_driver_accepts(const TargetDriver *driver, const char *file);
/* Returns `chosen`, or the installed driver's file if that is empty. Fails with advice if the
 * driver or its shim is missing. */
char *target_driver_file(const TargetDriver *driver, const char *chosen, GError **error);
/* Says that the driver does not know the target's family. `sign` completes "it ...". */
char *target_driver_complaint(const char *target, const char *sign);
/* The variables, as NAME=VALUE, with which the driver in `file` compiles for the target. There are
 * none for a target that needs no such driver. */
GStrv target_environment(const char *target, const char *file);
