/* Makes a step of a case from one of a script's launches. */
#pragma once

#include "suites/user/amber/script.h"
#include "suites/user/user_case.h"

/* The case has an argument for each of the script's buffers, in their order. A mistake or a lack
 * goes to the script's scanner. */
void add_script_step(Script *script, const ScriptLaunch *launch, UserCase *test);
