/* Gives its verdicts to a case on which devices must agree. */
#pragma once

#include "reports/text.h"
#include "suites/suite.h"

/* `results` maps each device's id to its reply for the case, and the replies are rewritten. One
 * that did not pass by itself keeps its status, and has no say. */
void user_settle(const Case *test, json_t *results);
