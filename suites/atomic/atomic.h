/* Which updates the atomic suite has. */
#pragma once

#include "references/contracts/atomic_rules.h"

/* Whether the suite has a case for this update at full depth. */
bool atomic_has_update(const Update *update);
