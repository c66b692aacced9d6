#include "suites/user/run.h"

#include "suites/user/kernels.h"

static void free_tensor(void *tensor)
{
    if (tensor)
        buffer_free(tensor);
}

static const void *values_of(const UserCase *test, const GPtrArray *values, const Port *port)
{
    unsigned index;
    return g_ptr_array_find(test->sources, port, &index) ? values->pdata[index] : NULL;
}

static Buffer *make_tensor(CaseRun *run, const Port *port, const char *values,
                           const ShrinkAxis *window, bool is_second)
{
    size_t count = window ? window->count : port_count(port);
    if (values && window)
        values += window->first * dtype_bytes(port->type);
    if (port->role == ROLE_INPUT)
        return run_input(run, port->name, port->type, count, values);
    g_autofree void *poisoned = values ? NULL : g_malloc(port_bytes(port));
    for (size_t i = 0; !values && i < count; i++)
        dtype_store(port->type, poisoned, i, user_poison(port->type, is_second));
    return run_preset(run, port->name, port->type, count, values ? values : poisoned);
}

/* Returns a tensor for each port that is a buffer, and NULL for the others. */
static GPtrArray *launch(CaseRun *run, const UserCase *test, const GPtrArray *values,
                         const ShrinkAxis *window, bool is_second)
{
    GPtrArray *tensors = g_ptr_array_new_with_free_func(free_tensor);
    for (unsigned i = 0; i < test->ports->len; i++) {
        const Port *port = port_at(test->ports, i);
        g_ptr_array_add(tensors, port->role >= ROLE_SCALAR
                                     ? NULL
                                     : make_tensor(run, port, values_of(test, values, port), window,
                                                   is_second));
    }

    const GPtrArray *taken = user_kernel_for(test, run->device->info)->arguments;
    g_autofree Argument *arguments = g_new(Argument, taken->len + 1);
    unsigned count = 0;
    for (unsigned i = 0, index; i < taken->len; i++) {
        const Port *port = port_at(taken, i);
        g_ptr_array_find(test->ports, port, &index);
        if (port->role == ROLE_SCALAR)
            arguments[count++] =
                (Argument){ .bits = dtype_load(port->type, values_of(test, values, port), 0) };
        else if (port->role != ROLE_SHARED)
            arguments[count++] = buffer_argument(tensors->pdata[index]);
    }
    uint64_t threads = window ? window->count : user_kernel_threads(test, run->kernels->pdata[0]);
    arguments[count] = (Argument){ .bits = threads };
    run_launch(run, 0, threads, arguments);
    return tensors;
}

static bool keeps_poison(const Returned *returned)
{
    const Port *port = returned->port;
    uint64_t poison = user_poison(port->type, false);
    for (size_t i = 0; !port->values.parts && i < returned->count; i++) {
        if (dtype_load(port->type, returned->results, i) == poison)
            return true;
    }
    return false;
}

static void run_and_compare(const UserCase *test, CaseRun *run, GError **unjudged)
{
    uint64_t state = run->random.state;
    g_autoptr(GPtrArray) values = generate_sources(test, state);
    run->on_progress();
    ShrinkAxis elements = { test->launch.threads[0], 1 }, *window = NULL;
    if (user_kernel_for(test, run->device->info)->is_elementwise && !agreeing_bytes(test)) {
        window = &elements;
        run_narrow(run, window, 1);
    }
    g_autoptr(GPtrArray) first = launch(run, test, values, window, false);
    g_autoptr(GPtrArray) second = NULL;
    g_autoptr(GByteArray) agreeing = g_byte_array_new();
    g_byte_array_append(agreeing, (const uint8_t *)&state, sizeof state);

    for (unsigned i = 0; i < test->ports->len; i++) {
        const Port *port = port_at(test->ports, i);
        if (port->role != ROLE_OUTPUT)
            continue;
        Returned returned = { test,
                              values,
                              port,
                              elements.first,
                              window ? window->count : port_count(port),
                              buffer_argument(first->pdata[i]).memory,
                              buffer_fetch(first->pdata[i]) };
        /* A tolerance or a formula may allow any one value, so only a second poison tells. */
        if (returned.results && keeps_poison(&returned)) {
            second = second ? second : launch(run, test, values, window, true);
            returned.again = buffer_fetch(second->pdata[i]);
        }
        if (run->result.error)
            return;
        user_compare(run, &returned, unjudged);
        if (port->agrees)
            g_byte_array_append(agreeing, returned.results, (unsigned)port_bytes(port));
    }
    if (agreeing->len > sizeof state)
        run->result.outputs = g_byte_array_free_to_bytes(g_steal_pointer(&agreeing));
}

void user_run(const void *spec, CaseRun *run)
{
    g_autoptr(GError) unjudged = NULL;
    run_and_compare(user_case_of(spec), run, &unjudged);
    /* Values that were not judged keep a case from passing, but they hide no failure. */
    CaseResult *result = &run->result;
    if (!result->error && !result->forbidden && !result->stray_bytes)
        result->error = g_steal_pointer(&unjudged);
}
