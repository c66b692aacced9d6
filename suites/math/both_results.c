#include "suites/math/both_results.h"

#include "base/value_text.h"
#include "suites/math/launch.h"

/* One call, with the judges of its two results and the value of the other result. */
typedef struct {
    const Judge *own, *other;
    uint64_t operands[MAX_OPERANDS];
    uint64_t other_value;
} TwoResultCall;

static bool agrees(const TwoResultCall *call, uint64_t own)
{
    return judge_results_agree((const Judge *[]){ call->own, call->other }, call->operands,
                               (const uint64_t[]){ own, call->other_value });
}

static bool is_accepted(uint64_t bits, const void *context)
{
    const TwoResultCall *call = context;
    return judge_exactly(call->own, call->operands, bits).verdict != VERDICT_FORBIDDEN &&
           agrees(call, bits);
}

/* Finds one accepted result, from which a reproducer can search for all the others. */
static uint64_t find_accepted(const TwoResultCall *call, Dtype type)
{
    double x[MAX_OPERANDS] = { 0 };
    judge_decode(call->own, call->operands, x);
    g_autoptr(GArray) landmarks = judge_landmarks(call->own, x);
    for (unsigned i = 0; i < landmarks->len; i++) {
        uint64_t bits = bits_of_number(type, g_array_index(landmarks, double, i));
        if (is_accepted(bits, call))
            return bits;
    }
    return 0;
}

static void report(CaseRun *run, const TwoResultCall *call, const MathOutputs *outputs,
                   size_t index)
{
    const Buffer *results = outputs->results;
    MismatchSite site = buffer_site(results, index, find_accepted(call, results->type));
    site.accepts = is_accepted;
    site.context = call;
    g_auto(Explanation) text = explain(call->own, call->operands, site.got);
    g_autofree char *allowed = value_format(site.type, site.exact);
    g_autofree char *other_value = value_format(outputs->others->type, call->other_value);
    const WrongValue wrong = {
        site,
        .got = text.got,
        .exact = text.exact,
        .allowed = allowed,
        .bound = "an operand is flushed for both results or for neither",
        .clause = text.clause,
    };
    run_forbid(run, &wrong, "%s [with %s %s]", text.call, call->other->op->name, other_value);
}

static void check_agreement(CaseRun *run, const MathOutputs *outputs, const Judge *other)
{
    const Array *own_values = buffer_fetch(outputs->results);
    const Array *other_values = buffer_fetch(outputs->others);
    for (size_t i = 0; own_values && other_values && i < own_values->count; i++) {
        TwoResultCall call = { outputs->oracle->judge, other,
                               .other_value = array_get(other_values, i) };
        operands_at(call.own, outputs->oracle->operands, i, call.operands);
        if (!agrees(&call, array_get(own_values, i)))
            report(run, &call, outputs, i);
    }
}

void both_results_check(CaseRun *run, const MathCase *test, ErrorStats *stats)
{
    Judge own, other;
    const MathLaunch launch = { test, &own, run->kernels->len - 1,
                                .other = math_other_result(test) };
    if (!launch.other)
        return;
    run_init_judge(run, &own, test->function->name, test->type, 1);
    run_init_judge(run, &other, launch.other->name, test->type, 1);
    /* The results can disagree only at subnormal operands, which the edges supply at any depth. */
    const MathRequest request = { test->function, test->type, 1, DEPTH_QUICK, .share = 4 };
    g_auto(MathInputs) inputs = math_inputs(&request, &run->random);

    ErrorStats own_stats = { 0 };
    uint64_t forbidden_before = run->result.forbidden;
    MathOutputs outputs = math_launch(run, &launch, &inputs, 0, inputs.count, &own_stats);
    check_agreement(run, &outputs, &other);
    run_check(run, outputs.results, outputs.oracle);
    if (own_stats.forbidden || run->result.forbidden > forbidden_before)
        stats_merge(stats, &own_stats);
}
