/* The smallest wrong outputs, which every suite must notice. */
#include "harness/selftest/fault.h"

#include <math.h>

typedef uint64_t Spoil(Dtype type, uint64_t before, uint64_t after);

/* The last output of one of these types, or -1. */
static int find_output(const Kernel *kernel, unsigned types)
{
    int found = -1;
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        if (param->kind == PARAM_OUTPUT && dtype_in(param->type, types))
            found = (int)i;
    }
    return found;
}

static bool has_output(const Kernel *kernel)
{
    return find_output(kernel, ~0U) >= 0;
}

static bool has_float_output(const Kernel *kernel)
{
    return find_output(kernel, TYPES_FLOAT) >= 0;
}

/* Spoils the middle one of the elements that the launch changes. */
static bool spoil_one(const FaultLaunch *launch, unsigned types, Spoil *spoil)
{
    unsigned param = (unsigned)find_output(launch->dispatch.kernel, types);
    Dtype type = kernel_param(launch->dispatch.kernel, param)->type;
    g_autoptr(GByteArray) before = launch_read(launch, param);
    g_autoptr(GByteArray) after =
        before && launch_really(launch) ? launch_read(launch, param) : NULL;
    if (!after)
        return false;

    size_t bytes = dtype_bytes(type);
    g_autoptr(GArray) changed = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < after->len / bytes; i++) {
        if (dtype_load(type, before->data, i) != dtype_load(type, after->data, i))
            g_array_append_val(changed, i);
    }
    if (!changed->len)
        return true;
    size_t index = g_array_index(changed, size_t, changed->len / 2);
    uint64_t right = dtype_load(type, after->data, index);
    uint64_t wrong = spoil(type, dtype_load(type, before->data, index), right);
    if (wrong != right)
        fault_trigger(launch->device);
    return launch_write(launch, param, (ptrdiff_t)(index * bytes), &wrong, bytes);
}

static uint64_t flipped(Dtype type G_GNUC_UNUSED, uint64_t before G_GNUC_UNUSED, uint64_t after)
{
    return after ^ 1;
}

static uint64_t not_a_number(Dtype type, uint64_t before G_GNUC_UNUSED, uint64_t after)
{
    return isnan(dtype_decode(type, after)) ? after : dtype_encode(type, NAN, ROUND_NEAREST_EVEN);
}

static uint64_t unwritten(Dtype type G_GNUC_UNUSED, uint64_t before, uint64_t after G_GNUC_UNUSED)
{
    return before;
}

static bool flip_one_bit(FaultLaunch *launch)
{
    return spoil_one(launch, ~0U, flipped);
}

static bool write_one_nan(FaultLaunch *launch)
{
    return spoil_one(launch, TYPES_FLOAT, not_a_number);
}

static bool lose_one_store(FaultLaunch *launch)
{
    return spoil_one(launch, ~0U, unwritten);
}

static bool write_past_the_end(FaultLaunch *launch)
{
    unsigned param = (unsigned)find_output(launch->dispatch.kernel, ~0U);
    fault_trigger(launch->device);
    return launch_really(launch) &&
           launch_write(launch, param, (ptrdiff_t)launch_buffer_bytes(launch, param),
                        &(uint16_t){ 0 }, sizeof(uint16_t));
}

/* clang-format off */
const Fault faults_of_every_suite[] = {
    { "flipped-bit", KIND_VERDICT, "the lowest bit of one result is flipped",
      "", .fits = has_output, .launch = flip_one_bit },
    { "nan", KIND_VERDICT, "one result is NaN",
      ".*f32", .fits = has_float_output, .launch = write_one_nan },
    { "lost-store", KIND_VERDICT, "one result is never written",
      "", .fits = has_output, .launch = lose_one_store },
    { "stray-write", KIND_VERDICT, "two bytes are written just past an output",
      "", .fits = has_output, .launch = write_past_the_end },
    { 0 },
};
/* clang-format on */
