/* A weak pass is a pass that says little, because the contract promises little. It has the status
 * of any other pass, and every report marks it. */
#pragma once

#include "reports/journal/journal.h"

bool is_weak_pass(const CaseSummary *result);

/* "weak pass: " and why it is one, or NULL if it is not. */
char *weak_pass_text(const CaseSummary *result);
