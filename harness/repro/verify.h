/* Builds and runs a reproducer, to check that it shows the bug without gpuconform. */
#pragma once

#include "harness/repro/repro_source.h"

typedef enum {
    BUG_SHOWS_ALWAYS, /* it showed the bug each time */
    BUG_SHOWS_SOMETIMES,
    BUG_SHOWS_NEVER,
    PROGRAM_NOT_RUN, /* it could not be built here, or not run */
} VerificationKind;

typedef struct {
    VerificationKind kind;
    char *output; /* of the program, or else of make */
} Verification;

/* Works in `folder`, and leaves nothing there. Fails only if files cannot be written. */
bool repro_verify(const ReproSource *repro, const char *folder, Verification *verification,
                  GError **error);
