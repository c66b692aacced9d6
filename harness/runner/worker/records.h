/* Turns what a worker found into journal records. */
#pragma once

#include "reports/journal/case_record.h"
#include "reports/journal/run_records.h"
#include "suites/lib/case_result.h"
#include "suites/lib/suite.h"

DeviceRecord *record_of_device(const DeviceInfo *info);
MismatchRecord *record_of_mismatch(const Mismatch *mismatch);
CaseRecord *record_of_case_result(const CaseResult *result);
/* A skip if the error is one, or if a driver cannot be loaded. Otherwise an error. */
CaseRecord *record_of_error(const GError *error);
