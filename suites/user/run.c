#include "suites/user/run.h"

#include "suites/lib/launch.h"
#include "suites/user/compare.h"
#include "suites/user/instance.h"
#include "suites/user/portable.h"

/* `window` gives the elements of each buffer that are run, or is NULL for all of them. */
static LaunchArg make_argument(CaseRun *run, const CaseArgument *argument, const void *values,
                               const ShrinkAxis *window)
{
    const char *name = argument->name;
    if (argument->role == ROLE_SCALAR)
        return pass_bits(name, argument->type, dtype_load(argument->type, values, 0));
    ShrinkAxis part = window ? *window : (ShrinkAxis){ argument_length(argument) };
    if (!values)
        return pass_buffer(name, run_output(run, name, argument->type, shape_flat(part.count)));
    const Array whole = array_wrap(argument->type, argument_length(argument), values);
    const Array initial = array_view(&whole, part.first, part.count);
    return pass_buffer(
        name, (argument->role == ROLE_INPUT ? run_input : run_preset)(run, name, &initial));
}

/* Returns what was passed for each of the case's arguments, but for the shared arrays at the end. A
 * native kernel need not take them all. */
static LaunchArg *launch(CaseRun *run, const UserCase *test, const GPtrArray *values,
                         const ShrinkAxis *window)
{
    LaunchArg *passed = g_new0(LaunchArg, test->arguments->len + 1);
    unsigned count = 0;
    for (unsigned i = 0, source; i < test->arguments->len; i++) {
        const CaseArgument *argument = argument_at(test->arguments, i);
        bool has_values = g_ptr_array_find(test->sources, argument, &source);
        if (argument->role != ROLE_SHARED)
            passed[count++] = pass_optional(
                make_argument(run, argument, has_values ? values->pdata[source] : NULL, window));
    }
    const Kernel *kernel = listed_kernel(run, 0);
    uint64_t threads = 1; /* a native kernel has its own grid */
    if (!kernel->native) {
        threads = window ? window->count : portable_threads(test, kernel);
        passed[count++] = pass_unsigned(kernel_param(kernel, test->arguments->len)->name, threads);
    }
    run_launch_list(run, 0, threads, passed, count);
    return passed;
}

static void run_and_check(const UserCase *test, CaseRun *run, GError **unjudged)
{
    uint64_t state = run->random.state;
    g_autoptr(GPtrArray) values = generate_sources(test, state);
    run->on_progress();
    bool may_narrow =
        user_kernel_for(test, run->device->info)->is_elementwise && !agreeing_bytes(test);
    ShrinkAxis window =
        may_narrow ? run_narrow_inputs(run, test->launch.threads[0], 1) : (ShrinkAxis){ 0 };
    g_autofree LaunchArg *passed = launch(run, test, values, may_narrow ? &window : NULL);

    g_autoptr(GByteArray) agreeing = g_byte_array_new();
    g_byte_array_append(agreeing, (const uint8_t *)&state, sizeof state);
    for (unsigned i = 0; i < test->arguments->len; i++) {
        const CaseArgument *argument = argument_at(test->arguments, i);
        if (argument->role != ROLE_OUTPUT)
            continue;
        Buffer *buffer = passed[i].buffer;
        user_check_output(run, buffer,
                          &(UserOutput){ test, values, argument, window.first, unjudged });
        if (run->result.error)
            return;
        if (argument->agrees)
            g_byte_array_append(agreeing, buffer->fetched->data,
                                (unsigned)argument_bytes(argument));
    }
    if (agreeing->len > sizeof state)
        run->result.outputs = g_byte_array_free_to_bytes(g_steal_pointer(&agreeing));
}

void user_run(const void *spec, CaseRun *run)
{
    g_autoptr(GError) unjudged = NULL;
    run_and_check(user_case_of(spec), run, &unjudged);
    run_end_part(run);
    /* Values that were not judged keep a case from passing, but they must not hide a failure. */
    CaseResult *result = &run->result;
    if (!result->error && !result->forbidden && !result->stray_bytes)
        result->error = g_steal_pointer(&unjudged);
}
