/* Builds a reproducer and runs it, as its reader will. */
#pragma once

#include "harness/repro/draft.h"

typedef enum {
    PROOF_ALWAYS, /* it showed the fault each time */
    PROOF_SOMETIMES,
    PROOF_NEVER,
    PROOF_UNTRIED, /* it could not be built here, or not run */
} ProofKind;

typedef struct {
    ProofKind kind;
    char *output; /* of the program, or else of make */
} Proof;

/* Works in `folder`, and leaves nothing there. Fails only if files cannot be written. */
bool draft_prove(const Draft *draft, const char *folder, Proof *proof, GError **error);
