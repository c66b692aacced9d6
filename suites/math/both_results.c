#include "suites/math/both_results.h"

#include "base/value_text.h"
#include "references/judge/explain.h"

static const char body[] = {
#include "suites/math/both_results.kernel.inc"
};

typedef struct {
    const char *returned, *stored;
    bool may_be_single; /* some APIs' function only returns, so its case cannot ask for more */
} ResultNames;

/* sincos is not here: whatever is allowed for its sine goes with any allowed cosine. */
static const ResultNames functions[] = {
    { "fract", "fract_floor", .may_be_single = true },
    { "frexp", "frexp_exp" },
    { "lgamma_r", "lgamma_r_sign" },
    { "modf", "modf_trunc" },
    { "remquo", "remquo_quo" },
};

/* Only scalar cases are checked, because CUDA and HIP have no vector forms of these functions. */
static const ResultNames *names_of(const MathCase *test)
{
    const char *name = test->function->name;
    if (test->variant != VARIANT_PLAIN || test->lanes != 1)
        return NULL;
    for (const ResultNames *names = functions; names < functions + G_N_ELEMENTS(functions);
         names++) {
        if (strcmp(names->stored, name) == 0 ||
            (strcmp(names->returned, name) == 0 && !names->may_be_single))
            return names;
    }
    return NULL;
}

static const char *other_name(const MathCase *test)
{
    const ResultNames *names = names_of(test);
    return strcmp(names->returned, test->function->name) == 0 ? names->stored : names->returned;
}

static Dtype result_type(const char *name, Dtype type)
{
    return operation_result_type(operation_find(name), type);
}

Kernel *both_results_kernel(const MathCase *test, const DeviceInfo *device)
{
    const ResultNames *names = names_of(test);
    if (!names)
        return NULL;
    const char *name = test->function->name;
    unsigned arity = operation_find(name)->arity;
    Kernel *kernel = kernel_new(body, device_group_size(device, 64), "math_%s_%s_both", name,
                                dtypes[test->type].name);
    kernel->fusable = true;
    kernel_output(kernel, "results", result_type(name, test->type));
    kernel_scalar(kernel, "count", DTYPE_U32);
    kernel_output(kernel, "others", result_type(other_name(test), test->type));
    for (unsigned k = 0; k < arity; k++)
        kernel_input(kernel, math_operand_names[k], test->type);
    kernel_bind_type(kernel, "T", test->type, 1);
    kernel_bind_type(kernel, "S", result_type(names->stored, test->type), 1);
    kernel_bind_builtin(kernel, "OP", names->returned, arity, test->type, 1);
    kernel_bind_text(kernel, "STORED", SPARE_PREFIX "OP");
    kernel_bind_text(kernel, "ARITY", "%u", arity);
    kernel_bind_text(kernel, "JUDGES_RETURNED", "%d", strcmp(name, names->returned) == 0);
    return kernel;
}

typedef struct {
    Judge own, other;
    size_t count;
    const void *operands[MAX_OPERANDS];
    Buffer *inputs[MAX_OPERANDS];
    bool has_compared;
} TwoResultCheck;

/* One call, of which the other result is known. */
typedef struct {
    const TwoResultCheck *check;
    uint64_t operands[MAX_OPERANDS];
    uint64_t other;
} TwoResultCall;

static bool agrees(const TwoResultCall *call, uint64_t own)
{
    return judge_results_agree((const Judge *[]){ &call->check->own, &call->check->other },
                               call->operands, (const uint64_t[]){ own, call->other });
}

static bool is_accepted(uint64_t bits, const void *context)
{
    const TwoResultCall *call = context;
    return judge_exactly(&call->check->own, call->operands, bits).verdict != VERDICT_FORBIDDEN &&
           agrees(call, bits);
}

/* The accepted result that the search for all others starts from. */
static uint64_t find_accepted(const TwoResultCall *call, Dtype type)
{
    double x[MAX_OPERANDS] = { 0 };
    judge_decode(&call->check->own, call->operands, x);
    g_autoptr(GArray) landmarks = judge_landmarks(&call->check->own, x);
    for (unsigned i = 0; i < landmarks->len; i++) {
        double value = g_array_index(landmarks, double, i);
        uint64_t bits = dtype_is_float(type) ? dtype_encode(type, value, ROUND_NEAREST_EVEN)
                                             : (uint32_t)(int32_t)value;
        if (is_accepted(bits, call))
            return bits;
    }
    return 0;
}

static void report(CaseRun *run, const TwoResultCall *call, MismatchSite site)
{
    Mismatch *mismatch = case_result_forbid(&run->result);
    if (!mismatch)
        return;
    const Judge *other = &call->check->other;
    g_auto(Explanation) text = explain(&call->check->own, call->operands, site.got);
    g_autofree char *other_text =
        value_format(operation_result_type(other->op, other->type), call->other);
    site.exact = find_accepted(call, site.type);
    site.accepts = is_accepted;
    site.context = call;
    mismatch->what = g_strdup_printf("%s [with %s %s]", text.call, other->op->name, other_text);
    mismatch->got = g_steal_pointer(&text.got);
    mismatch->exact = g_steal_pointer(&text.exact);
    mismatch->allowed = value_format(site.type, site.exact);
    mismatch->bound = g_strdup("an operand is flushed for both results or for neither");
    mismatch->clause = g_strdup(text.clause);
    run_show(run, mismatch, &site);
}

static void compare(CaseRun *run, const TwoResultCheck *check, Buffer *results, Buffer *others)
{
    Dtype type = operation_result_type(check->own.op, check->own.type);
    Dtype other_type = operation_result_type(check->other.op, check->other.type);
    const void *own_values = buffer_fetch(results), *other_values = buffer_fetch(others);
    for (size_t i = 0; own_values && other_values && i < check->count; i++) {
        TwoResultCall call = { check, .other = dtype_load(other_type, other_values, i) };
        operands_at(&check->own, check->operands, i, call.operands);
        uint64_t got = dtype_load(type, own_values, i);
        if (!agrees(&call, got))
            report(run, &call,
                   (MismatchSite){ buffer_argument(results).memory, type, i, .got = got });
    }
}

static void launch(CaseRun *run, Buffer *results, void *context)
{
    TwoResultCheck *check = context;
    g_autoptr(Buffer) others =
        run_output(run, "others", operation_result_type(check->other.op, check->other.type),
                   check->count, NULL);
    Argument arguments[3 + MAX_OPERANDS] = { buffer_argument(results),
                                             { .bits = check->count },
                                             buffer_argument(others) };
    for (unsigned k = 0; k < check->own.op->arity; k++)
        arguments[3 + k] = buffer_argument(check->inputs[k]);
    run_launch(run, run->kernels->len - 1, check->count, arguments);
    /* A second launch only looks for results that were not written. */
    if (!check->has_compared)
        compare(run, check, results, others);
    check->has_compared = true;
}

void both_results_check(CaseRun *run, const MathCase *test, ErrorStats *stats)
{
    if (!names_of(test))
        return;
    TwoResultCheck check = { 0 };
    run_init_judge(run, &check.own, test->function->name, test->type, 1);
    run_init_judge(run, &check.other, other_name(test), test->type, 1);
    /* The results can disagree only at subnormal operands, which the edges supply at any depth. */
    const MathRequest request = { test->function, test->type, 1, DEPTH_QUICK, .share = 4 };
    g_auto(MathInputs) inputs = math_inputs(&request, &run->random);
    ShrinkAxis kept = { inputs.count, 1 };
    run_narrow(run, &kept, 1);
    check.count = kept.count;

    unsigned arity = check.own.op->arity;
    for (unsigned k = 0; k < arity; k++) {
        check.operands[k] = (const char *)inputs.operands[k] + kept.first * dtype_bytes(test->type);
        check.inputs[k] =
            run_input(run, math_operand_names[k], test->type, check.count, check.operands[k]);
    }
    ErrorStats own = { 0 };
    uint64_t forbidden_before = run->result.forbidden;
    run_judge(run, &check.own, check.operands, check.count, launch, &check, &own);
    if (own.forbidden || run->result.forbidden > forbidden_before)
        stats_merge(stats, &own);
    for (unsigned k = 0; k < arity; k++)
        buffer_free(check.inputs[k]);
}
