#include "suites/math/launch.h"

/* The judge sees the integer operands of a `.tof32` case as the f32 values that they become. */
static const Array *as_integers(CaseRun *run, Dtype type, const Array *floats)
{
    Array *integers = run_array(run, type, floats->shape);
    for (size_t i = 0; i < floats->count; i++)
        array_set_number(integers, i, array_get_number(floats, i));
    return integers;
}

MathOutputs math_launch(CaseRun *run, const MathLaunch *launch, const MathInputs *inputs,
                        size_t first, size_t count, ErrorStats *stats)
{
    static const char *const names[MAX_OPERANDS] = { "first", "second", "third" };
    const MathCase *test = launch->test;
    const Judge *judge = launch->judge;
    ShrinkAxis vectors = run_narrow_inputs(run, count / test->lanes, test->lanes);
    first += vectors.first * test->lanes;
    count = vectors.count * test->lanes;

    LaunchArg arguments[3 + MAX_OPERANDS] = { ARG("count", vectors.count) }, *next = arguments + 1;
    LaunchArg (*pass)(const char *, Buffer *) =
        test->variant == VARIANT_VIA_F32 ? pass_in_words : pass_buffer;
    Array views[MAX_OPERANDS];
    g_assert(judge->op->arity <= MAX_OPERANDS);
    for (unsigned k = 0; k < judge->op->arity; k++) {
        views[k] = array_view(inputs->operands[k], first, count);
        const Array *passed =
            test->variant == VARIANT_INTEGERS ? as_integers(run, test->type, &views[k]) : &views[k];
        *next++ = pass(names[k], run_input(run, names[k], passed));
    }
    MathOutputs outputs = {
        run_output(run, "results", operation_result_type(judge->op, judge->type),
                   shape_flat(count)),
        .oracle = oracle_judge(run, judge, (const Array *[]){ views, views + 1, views + 2 }, stats),
    };
    *next++ = pass("results", outputs.results);
    if (launch->other) {
        outputs.others = run_output(
            run, "others", operation_result_type(launch->other, judge->type), shape_flat(count));
        *next++ = pass_buffer("others", outputs.others);
    }
    run_launch_list(run, launch->kernel, vectors.count, arguments, next - arguments);
    return outputs;
}
