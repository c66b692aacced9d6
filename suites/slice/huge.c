/* An operand's element is a hash of its offset, which the device and the host each work out. It has
 * seven bits, so that neither it nor a sum of two is the poison. */
#include "suites/slice/huge.h"

#include "suites/slice/check.h"

#include <math.h>

static const char fill_text[] = {
#include "suites/slice/fill.kernel.inc"
};

enum { CHUNK = 1 << 20, POISON = 0xff };

typedef struct {
    CaseRun *run;
    const char *name;
    uint64_t count;
    bool is_input;
    uint64_t factor; /* of the hash */
    uint8_t guard[BUFFER_GUARD];
    Memory *memory;
} Huge;

void huge_add_kernel(const DeviceInfo *device, GPtrArray *kernels)
{
    Kernel *kernel = kernel_new(fill_text, device_group_size(device, 256), "slice_fill");
    kernel_scalar(kernel, "count", DTYPE_U64);
    kernel_scalar(kernel, "factor", DTYPE_U64);
    kernel_scalar(kernel, "mask", DTYPE_U32);
    kernel_output(kernel, "bytes", DTYPE_U8);
    move_bind_subscript(kernel, device);
    g_ptr_array_add(kernels, kernel);
}

static uint8_t element_of(const Huge *huge, uint64_t offset)
{
    return (uint8_t)(offset * huge->factor >> 57);
}

static Huge *huge_new(CaseRun *run, const char *name, uint64_t count, bool is_input)
{
    /* Offsets that differ by 2^31 or by 2^32 never give the same element. */
    uint64_t factor = (random_bits(&run->random) & ~(UINT64_C(3) << 30)) | UINT64_C(1) << 30 | 1;
    Huge *huge = g_memdup2(&(Huge){ run, name, count, is_input, factor }, sizeof(Huge));
    for (size_t i = 0; i < BUFFER_GUARD; i++)
        huge->guard[i] = (uint8_t)random_bits(&run->random);

    GError **error = &run->result.error;
    if (!*error)
        huge->memory =
            device_allocate(run->device, (count + 7) / 8 * 8 + (size_t)2 * BUFFER_GUARD, error);
    run_label(run, huge->memory, name, DTYPE_U8, count);
    for (size_t side = 0; side < 2 && !*error; side++)
        device_write(run->device, huge->memory, side * (BUFFER_GUARD + count), huge->guard,
                     BUFFER_GUARD, error);
    return huge;
}

static void huge_free(Huge *huge)
{
    if (huge->memory)
        device_free(huge->run->device, huge->memory);
    g_free(huge);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Huge, huge_free)

static void fill(const Huge *huge)
{
    const Argument arguments[] = {
        { .bits = huge->count },
        { .bits = huge->factor },
        { .bits = huge->is_input ? 0 : POISON },
        { huge->memory },
    };
    run_launch(huge->run, huge->run->kernels->len - 1, huge->count, arguments);
}

/* `offset` counts from the first element. */
static bool fetch(const Huge *huge, int64_t offset, uint8_t *bytes, size_t count)
{
    CaseRun *run = huge->run;
    run->on_progress();
    return !run->result.error && device_read(run->device, huge->memory, BUFFER_GUARD + offset,
                                             bytes, count, &run->result.error);
}

static void check_bytes(const Huge *huge, int64_t offset, const uint8_t *expected, size_t count)
{
    uint8_t *now = g_malloc(count);
    bool differs = fetch(huge, offset, now, count) && memcmp(now, expected, count) != 0;
    for (size_t i = 0; differs && i < count; i++) {
        int64_t place = offset + (int64_t)i;
        if (now[i] != expected[i])
            run_stray(huge->run, huge->memory, place, now[i], expected[i],
                      "byte %" G_GINT64_FORMAT " of %s '%s', which has %" G_GUINT64_FORMAT, place,
                      huge->is_input ? "input" : "output", huge->name, huge->count);
    }
    g_free(now);
}

static void check_unchanged(const Huge *huge)
{
    check_bytes(huge, -BUFFER_GUARD, huge->guard, BUFFER_GUARD);
    check_bytes(huge, (int64_t)huge->count, huge->guard, BUFFER_GUARD);
    uint8_t *expected = g_malloc(CHUNK);
    for (uint64_t start = 0; huge->is_input && start < huge->count && !huge->run->result.error;
         start += CHUNK) {
        size_t count = MIN(CHUNK, huge->count - start);
        for (size_t i = 0; i < count; i++)
            expected[i] = element_of(huge, start + i);
        check_bytes(huge, (int64_t)start, expected, count);
    }
    g_free(expected);
}

static void report(const Huge *results, uint64_t index, uint8_t got, uint8_t exact,
                   const char *where)
{
    CaseResult *result = &results->run->result;
    result->unwritten += got == POISON;
    Mismatch *mismatch =
        case_result_forbid_at(result, got == POISON ? INFINITY : (double)abs(got - exact));
    if (!mismatch)
        return;
    mismatch->what = g_strdup_printf("element %" G_GUINT64_FORMAT " of %s", index, where);
    mismatch->got = got == POISON ? g_strdup("(unwritten)") : g_strdup_printf("%u", got);
    mismatch->exact = g_strdup_printf("%u", exact);
    run_show(results->run, mismatch,
             &(MismatchSite){ results->memory, DTYPE_U8, index, 0, got, exact });
}

static void compare(const Layout *layout, Combine combine, const Huge *first, const Huge *second,
                    const Huge *results, const char *where)
{
    CaseResult *result = &results->run->result;
    uint8_t *got = g_malloc(CHUNK);
    int64_t *in_first = g_new(int64_t, CHUNK);
    int64_t *in_second = g_new(int64_t, CHUNK);
    for (uint64_t start = 0; start < layout->count; start += CHUNK) {
        size_t count = MIN(CHUNK, layout->count - start);
        if (!fetch(results, (int64_t)start, got, count))
            break;
        layout_origins(layout, 0, start, count, in_first);
        layout_origins(layout, 1, start, count, in_second);
        for (size_t i = 0; i < count; i++) {
            uint8_t other = element_of(second, in_second[i]);
            uint8_t exact = in_first[i] < 0 ? other : element_of(first, in_first[i]);
            if (combine != COMBINE_NONE)
                exact = (uint8_t)slice_combine(combine, DTYPE_U8, exact, other);
            if (got[i] != exact)
                report(results, start + i, got[i], exact, where);
        }
        result->checked += count;
    }
    g_free(got);
    g_free(in_first);
    g_free(in_second);
}

void huge_check(CaseRun *run, const Movement *movement, const char *problem)
{
    g_autoptr(Layout) layout = layout_new(movement->mover->move, problem_parse(problem));
    /* This comes first, since allocating what will not be used could only fail. */
    if (g_str_equal(run->device->info->contract, contract_vulkan.name))
        run_skip(run, "more than 2^31 elements: SPIR-V takes a 32-bit subscript as signed");
    g_autoptr(Huge) first = huge_new(run, "first", layout->operand_counts[0], true);
    g_autoptr(Huge) second = huge_new(run, "second", layout->operand_counts[1], true);
    g_autoptr(Huge) results = huge_new(run, "results", layout->count, false);

    const Huge *const tensors[] = { first, second, results };
    for (size_t i = 0; i < G_N_ELEMENTS(tensors); i++)
        fill(tensors[i]);
    g_autofree char *where = g_strdup_printf("%s [%s]", movement->mover->name, problem);
    const Argument operands[] = { { first->memory }, { second->memory } };
    if (move_run(run, movement, layout, operands, (Argument){ results->memory }, where))
        compare(layout, movement->mover->combine, first, second, results, where);
    for (size_t i = 0; i < G_N_ELEMENTS(tensors); i++)
        check_unchanged(tensors[i]);
}
