/* Joins the records of the parts of one sweep. */
#pragma once

#include "reports/journal/case_record.h"

/* Makes `whole` the record that one sweep over its own range and `next`'s would have given. */
void ranges_join(CaseRecord *whole, const CaseRecord *next);
