/* An operand's element is a hash of its offset, which the device and the host each work out. It has
 * seven bits, so that neither it nor a sum of two is the poison. */
#include "suites/slice/huge.h"

enum { CHUNK = 1 << 20, POISON = 0xff };

typedef struct {
    Buffer *buffer;
    uint64_t factor; /* of the hash */
} HashedBuffer;

static uint8_t element_of(HashedBuffer hashed, uint64_t offset)
{
    return (uint8_t)(offset * hashed.factor >> 57);
}

static HashedBuffer hashed_new(CaseRun *run, const char *name, uint64_t count, bool is_input)
{
    /* Offsets that differ by 2^31 or by 2^32 never give the same element. */
    uint64_t factor = (random_bits(&run->random) & ~(UINT64_C(3) << 30)) | UINT64_C(1) << 30 | 1;
    /* These draws are unused, but they keep the factors that each seed gives. */
    for (int i = 0; i < 1024; i++)
        random_bits(&run->random);
    return (HashedBuffer){ run_device_buffer(run, name, DTYPE_U8, count, is_input), factor };
}

static void check_unchanged(CaseRun *run, HashedBuffer input)
{
    uint64_t count = input.buffer->count;
    Array *chunk = run_array(run, DTYPE_U8, shape_flat(CHUNK));
    uint8_t *bytes = chunk->data;
    for (uint64_t start = 0; start < count && !run->result.error; start += CHUNK) {
        Array expected = array_view(chunk, 0, MIN(CHUNK, count - start));
        for (size_t i = 0; i < expected.count; i++)
            bytes[i] = element_of(input, start + i);
        buffer_check_unchanged(input.buffer, start, &expected);
        run->on_progress();
    }
}

static void compare(CaseRun *run, const SliceLayout *layout, bool adds, HashedBuffer first,
                    HashedBuffer second, const Buffer *output, const char *where)
{
    Array *got = run_array(run, DTYPE_U8, shape_flat(CHUNK));
    Array *poison = run_array(run, DTYPE_U8, shape_flat(CHUNK));
    array_fill(poison, POISON);
    uint8_t *right = run_array(run, DTYPE_U8, shape_flat(CHUNK))->data;
    int64_t *in_first = run_array(run, DTYPE_I64, shape_flat(CHUNK))->data;
    int64_t *in_second = run_array(run, DTYPE_I64, shape_flat(CHUNK))->data;
    for (uint64_t start = 0; start < layout->count; start += CHUNK) {
        size_t count = MIN(CHUNK, layout->count - start);
        Results piece = { array_view(got, 0, count), *poison, .memory = output->memory,
                          .is_piece = true, .first = start };
        if (!buffer_read(output, start, &piece.values))
            return;
        layout_origins(layout, 0, start, count, in_first);
        layout_origins(layout, 1, start, count, in_second);
        for (size_t i = 0; i < count; i++) {
            uint8_t other = element_of(second, in_second[i]);
            right[i] =
                in_first[i] < 0 ? other : element_of(first, in_first[i]) + (adds ? other : 0);
        }
        Array expected = array_wrap(DTYPE_U8, count, right);
        run_check_results(run, &piece, oracle_exact(run, &expected, where));
    }
}

void huge_check(CaseRun *run, const Movement *movement, const SliceLayout *layout,
                const char *where)
{
    bool adds = movement->op->move == MOVE_BROADCAST;
    g_assert(!adds || movement->op->combine == OP_ADD);
    /* This comes first, since allocating what will not be used could only fail. */
    const char *lack = run->device->info->lacks_large_subscripts;
    if (lack && run->device->info->max_buffer_bytes <= UINT64_C(1) << 31)
        run_skip(run, SKIP_DEVICE,
                 "more than 2^31 elements: no buffer of the device is so large (%s)",
                 run->device->info->limit_names.buffer);
    else if (lack)
        run_skip(run, SKIP_HARNESS, "more than 2^31 elements: %s", lack);
    HashedBuffer first = hashed_new(run, "first", layout->operand_counts[0], true);
    HashedBuffer second = hashed_new(run, "second", layout->operand_counts[1], true);
    HashedBuffer results = hashed_new(run, "results", layout->count, false);

    move_fill(run, first.buffer, first.factor, 0);
    move_fill(run, second.buffer, second.factor, 0);
    move_fill(run, results.buffer, results.factor, POISON);
    if (move_run(run, movement, layout, first.buffer, second.buffer, results.buffer, where))
        compare(run, layout, adds, first, second, results.buffer, where);
    check_unchanged(run, first);
    check_unchanged(run, second);
}
