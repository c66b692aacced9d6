/* One update of the one old value that `eval` gives. */
#pragma once

#include "suites/atomic/update.h"

void single_update_run(const Update *update, CaseRun *run);
