/* An operation that is computed in f32 for a narrower type. Its result is allowed if some result
 * that the f32 contract allows rounds to it: to nearest even, and without saturation. */
#pragma once

#include "references/judge/judge.h"

/* `wide` judges f32, and must outlive `judge`. */
void narrowing_init(Judge *judge, const Judge *wide, Dtype type);
