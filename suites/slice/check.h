/* Problems whose tensors the host can hold. */
#pragma once

#include "suites/slice/move.h"

/* What an element-wise operator gives, in the low bits. */
uint64_t slice_combine(Combine combine, Dtype type, uint64_t a, uint64_t b);

/* Runs a problem, written as problem_parse takes it, and compares every result. */
void slice_check(CaseRun *run, const Movement *movement, const char *problem);
