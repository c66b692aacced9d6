/* A wrong value as a tape holds it, with the set of values that would have been right. */
#pragma once

#include "harness/channel.h"
#include "suites/trial.h"

json_t *evidence_record(Symptom symptom, const Example *example, const Evidence *evidence);
