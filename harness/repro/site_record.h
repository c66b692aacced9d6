/* A wrong value as a call log holds it, with the set of values that would have been right. */
#pragma once

#include "harness/runner/channel.h"
#include "suites/lib/case_run.h"

json_t *site_record(Symptom symptom, const Mismatch *mismatch, const MismatchSite *site);
