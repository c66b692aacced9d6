/* The search for a function's largest error, which samples alone would rarely hit. */
#include "suites/math/inputs.h"

/* Every vector width divides PER_SAMPLE. */
enum { PER_SAMPLE = 48 * 64, ADJACENT = 1024 };

MathInputs math_inputs_near(const Judge *judge, const Worst *worst, Random *random)
{
    MathInputs inputs = math_inputs_new(judge->op, judge->type, (size_t)worst->count * PER_SAMPLE);
    unsigned arity = judge->op->arity;
    for (unsigned k = 0; k < arity; k++) {
        Dtype type = inputs.operands[k]->type;
        for (size_t i = 0; i < inputs.count; i++) {
            /* The first inputs step one operand at a time through its nearest values. The rest
             * move all operands by random steps of every size up to a binade. */
            size_t place = i % PER_SAMPLE;
            uint64_t scales = dtype_is_float(type) ? (uint64_t)dtypes[type].precision : 2;
            uint64_t reach = UINT64_C(1) << random_below(random, scales);
            uint64_t offset = random_below(random, 2 * reach + 1) - reach;
            if (place < ADJACENT)
                offset = place % arity == k ? place / arity - ADJACENT / 2 / arity : 0;
            array_set(inputs.operands[k], i, worst->samples[i / PER_SAMPLE].operands[k] + offset);
        }
    }
    return inputs;
}
