/* What a worker found, as the fields of journal records. */
#pragma once

#include "reports/journal/status.h"
#include "suites/lib/case_result.h"
#include "suites/lib/suite.h"

json_t *record_of_device(const DeviceInfo *info);
json_t *record_of_case_result(const CaseResult *result);
/* A skip if the error is one, else an error. */
json_t *record_of_error(const GError *error);
