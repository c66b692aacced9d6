/* Deeply nested branches. A thread's value says how deep it goes, and each branch changes the
 * result in its own way. */
#include "kernel/parse.h"
#include "suites/jit/jit_case.h"

/* Multiplying by an odd number loses no bits, so a branch that is run or skipped wrongly shows
 * through all the later ones. */
static uint32_t factor_at(unsigned level)
{
    return 2 * level + 1;
}

/* The test of `count` is the first level, so the threads' own levels count from 1. */
static void add_kernel(const JitCase *test, const DeviceInfo *device, const GString *branches,
                       GPtrArray *kernels)
{
    g_autofree char *text =
        g_strdup_printf("kernel %s(in u32 values[], out u32 results[], u32 count)\n"
                        "{\n"
                        "if (GID < count) {\n"
                        "u32 value = values[GID];\n"
                        "u32 level = value %% %uu + 1u;\n"
                        "%s\n"
                        "}\n"
                        "}\n",
                        test->variant, test->depth, branches->str);
    g_ptr_array_add(kernels,
                    kernel_instantiate(&(KernelFile){ "suites/jit/(generated)", text },
                                       test->variant, device_group_size(device, JIT_GROUP), NULL));
}

void jit_nested_if(const JitCase *test, const DeviceInfo *device, GPtrArray *kernels)
{
    g_autoptr(GString) body = g_string_new("results[GID] = value;\n");
    for (unsigned level = 2; level <= test->depth; level++)
        g_string_append_printf(body,
                               "if (level >= %uu) { results[GID] = results[GID] * %uu + 1u;\n",
                               level, factor_at(level));
    for (unsigned level = 2; level <= test->depth; level++)
        g_string_append_c(body, '}');
    add_kernel(test, device, body, kernels);
}

static uint32_t nested_if_result(uint32_t value, unsigned deepest)
{
    for (unsigned level = 2; level <= deepest; level++)
        value = value * factor_at(level) + 1;
    return value;
}

/* An `else if` is nested in the `else` before it. The last level takes the final `else`. */
void jit_else_if_chain(const JitCase *test, const DeviceInfo *device, GPtrArray *kernels)
{
    g_autoptr(GString) body = g_string_new(NULL);
    for (unsigned level = 1; level < test->depth; level++)
        g_string_append_printf(body, "if (level == %uu) results[GID] = value * %uu + 1u;\nelse ",
                               level, factor_at(level));
    g_string_append_printf(body, "results[GID] = value * %uu + 1u;", factor_at(test->depth));
    add_kernel(test, device, body, kernels);
}

static uint32_t else_if_result(uint32_t value, unsigned level)
{
    return value * factor_at(level) + 1;
}

typedef struct {
    Array values;
    unsigned depth;
} NestingInputs;

static unsigned level_of(const NestingInputs *inputs, size_t index)
{
    return (unsigned)array_get(&inputs->values, index) % inputs->depth + 1;
}

static void name_thread(const Oracle *oracle, size_t index, uint64_t got G_GNUC_UNUSED,
                        Mismatch *mismatch)
{
    const NestingInputs *inputs = oracle->context;
    mismatch->what =
        g_strdup_printf("the result for the value %u, which goes to level %u",
                        (unsigned)array_get(&inputs->values, index), level_of(inputs, index));
}

static void run_levels(const JitCase *test, CaseRun *run, uint32_t (*result)(uint32_t, unsigned))
{
    if (run->device->info->compile_only)
        return;
    /* The threads take the levels in turn, so that neighbours diverge. */
    uint32_t values[JIT_COUNT];
    for (unsigned i = 0; i < JIT_COUNT; i++)
        values[i] = (uint32_t)random_below(&run->random, UINT32_MAX / test->depth) * test->depth +
                    i % test->depth;

    ShrinkAxis kept = run_narrow_inputs(run, JIT_COUNT, 1);
    const NestingInputs inputs = { array_wrap(DTYPE_U32, kept.count, values + kept.first),
                                   test->depth };
    Array *expected = run_array(run, DTYPE_U32, inputs.values.shape);
    for (size_t i = 0; i < kept.count; i++)
        array_set(expected, i, result(values[kept.first + i], level_of(&inputs, i)));
    Oracle *oracle = oracle_exact(run, expected, NULL);
    oracle->describe = name_thread;
    oracle->context = &inputs;
    jit_check(run, 0, kept.count, &inputs.values, oracle);
}

void jit_run_nested_if(const JitCase *test, CaseRun *run)
{
    run_levels(test, run, nested_if_result);
}

void jit_run_else_if_chain(const JitCase *test, CaseRun *run)
{
    run_levels(test, run, else_if_result);
}
