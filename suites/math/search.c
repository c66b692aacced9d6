/* Inputs around those that gave the worst errors so far. */
#include "suites/math/inputs.h"

/* Every width divides this. */
enum { PER_SAMPLE = 48 * 64, ADJACENT = 1024 };

MathInputs math_inputs_near(const Judge *judge, const Worst *worst, Random *random)
{
    MathInputs inputs = { .count = (size_t)worst->count * PER_SAMPLE };
    unsigned arity = judge->op->arity;
    for (unsigned k = 0; k < arity; k++) {
        Dtype type = operation_operand_type(judge->op, judge->type, k);
        inputs.operands[k] = g_malloc_n(inputs.count, dtype_bytes(type));
        for (size_t i = 0; i < inputs.count; i++) {
            /* First the nearest values of one operand; then all move, at every scale up to a
             * binade. */
            size_t place = i % PER_SAMPLE;
            uint64_t scales = dtype_is_float(type) ? (uint64_t)dtypes[type].precision : 2;
            uint64_t reach = UINT64_C(1) << random_below(random, scales);
            uint64_t offset = random_below(random, 2 * reach + 1) - reach;
            if (place < ADJACENT)
                offset = place % arity == k ? place / arity - ADJACENT / 2 / arity : 0;
            uint64_t bits = worst->samples[i / PER_SAMPLE].operands[k] + offset;
            dtype_store(type, inputs.operands[k], i, bits & dtype_mask(type));
        }
    }
    return inputs;
}
