/* An array's values. Files are kept for years, so what a seed or `edges` gives must never change.
 */
#include "suites/user/array.h"

#include <math.h>

static void part_free(void *data)
{
    Part *part = data;
    g_clear_pointer(&part->stored, g_bytes_unref);
    mpq_clears(part->start, part->step, NULL);
    g_free(part);
}

Part *array_add_part(Array *array, PartKind kind, size_t count)
{
    Part *part = g_memdup2(&(Part){ kind, count }, sizeof(Part));
    mpq_inits(part->start, part->step, NULL);
    if (!array->parts)
        array->parts = g_ptr_array_new_with_free_func(part_free);
    g_ptr_array_add(array->parts, part);
    return part;
}

void array_clear(Array *array)
{
    g_clear_pointer(&array->parts, g_ptr_array_unref);
}

bool range_element(const Part *range, Dtype type, size_t index, uint64_t *bits)
{
    mpq_t value;
    mpq_init(value);
    mpq_set_ui(value, index, 1);
    mpq_mul(value, value, range->step);
    mpq_add(value, value, range->start);
    bool fits = rational_fit(type, value, bits);
    mpq_clear(value);
    return fits;
}

static uint64_t draw(const Part *part, Dtype type, Random *random)
{
    if (part->kind == PART_BITS)
        return random_bits(random);
    if (part->kind == PART_PLACES) {
        uint64_t first = number_place(type, part->low);
        uint64_t span = number_place(type, part->high) - first, offset;
        /* A remainder would favour the low end of a range of nearly 2^64 values. */
        do
            offset = random_bits(random) >> __builtin_clzll(span | 1);
        while (offset > span);
        return number_at_place(type, first + offset);
    }
    double low = dtype_decode(type, part->low), high = dtype_decode(type, part->high);
    double share = random_fraction(random), value = low * (1 - share) + high * share;
    return dtype_encode(type, CLAMP(value, low, high), ROUND_NEAREST_EVEN);
}

/* Whether doubles hold every element of a range exactly, as for whole numbers or eighths. */
static bool is_exact_in_doubles(const Part *range)
{
    const mpq_srcptr terms[] = { range->start, range->step };
    size_t whole_bits = 0, fraction_bits = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(terms); i++) {
        if (mpz_popcount(mpq_denref(terms[i])) != 1)
            return false;
        whole_bits = MAX(whole_bits, mpz_sizeinbase(mpq_numref(terms[i]), 2));
        fraction_bits = MAX(fraction_bits, mpz_sizeinbase(mpq_denref(terms[i]), 2));
    }
    return whole_bits + fraction_bits + g_bit_storage(range->count) <= 53;
}

static void generate_range(const Part *range, Dtype type, void *to)
{
    bool is_quick = is_exact_in_doubles(range);
    double start = mpq_get_d(range->start), step = mpq_get_d(range->step);
    for (size_t i = 0; i < range->count; i++) {
        double value = start + (double)i * step;
        uint64_t bits = 0;
        if (!is_quick)
            range_element(range, type, i, &bits);
        else
            bits = dtype_is_float(type) ? dtype_encode(type, value, ROUND_NEAREST_EVEN)
                                        : (uint64_t)(int64_t)value;
        dtype_store(type, to, i, bits);
    }
}

static void generate_part(const Part *part, Dtype type, void *to, Random *shared)
{
    if (part->kind == PART_STORED) {
        if (part->count)
            memcpy(to, g_bytes_get_data(part->stored, NULL), part->count * dtype_bytes(type));
        return;
    }
    if (part->kind == PART_RANGE) {
        generate_range(part, type, to);
        return;
    }
    Random own = { part->seed }, *random = part->has_seed ? &own : shared;
    for (size_t i = 0; i < part->count; i++)
        dtype_store(type, to, i, part->kind == PART_FILL ? part->low : draw(part, type, random));
}

void *array_generate(const Array *array, Random random)
{
    size_t width = dtype_bytes(array->type), done = 0;
    char *data = g_malloc(MAX(shape_count(&array->shape), 1) * width);
    for (unsigned i = 0; i < array->parts->len; i++) {
        const Part *part = array->parts->pdata[i];
        generate_part(part, array->type, data + done * width, &random);
        done += part->count;
    }
    return data;
}

static void add_edge(GByteArray *edges, Dtype type, uint64_t bits)
{
    bits &= dtype_mask(type);
    for (size_t i = 0; i < edges->len / dtype_bytes(type); i++) {
        if (dtype_load(type, edges->data, i) == bits)
            return;
    }
    g_byte_array_append(edges, (const uint8_t *)&bits, dtype_bytes(type));
}

static void add_float_edges(GByteArray *edges, Dtype type, EdgeSet set)
{
    const DtypeInfo *info = &dtypes[type];
    const double sizes[] = {
        0,
        dtype_gap(type, 0),
        dtype_step(type, info->min_normal, -1),
        info->min_normal,
        dtype_gap(type, 1),
        0.5,
        dtype_step(type, 1, -1),
        1,
        dtype_step(type, 1, 1),
        2,
        ldexp(1, info->precision),
        dtype_step(type, info->max, -1),
        info->max,
        INFINITY,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        bool is_subnormal = sizes[i] > 0 && sizes[i] < info->min_normal;
        if ((is_subnormal && set == EDGES_NORMAL) ||
            (isinf(sizes[i]) && (set != EDGES_ALL || info->specials != SPECIALS_IEEE)))
            continue;
        add_edge(edges, type, dtype_encode(type, sizes[i], ROUND_NEAREST_EVEN));
        add_edge(edges, type, dtype_encode(type, -sizes[i], ROUND_NEAREST_EVEN));
    }
    if (set == EDGES_ALL)
        add_edge(edges, type, dtype_encode(type, NAN, ROUND_NEAREST_EVEN));
}

static void add_integer_edges(GByteArray *edges, Dtype type)
{
    uint64_t max = dtype_limit(type, LIMIT_MAX), half = UINT64_C(1) << dtype_width(type) / 2;
    const uint64_t sizes[] = { 0, 1, 2, half - 1, half, max / 2, max / 2 + 1, max - 1, max };
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        if (sizes[i] <= max)
            add_edge(edges, type, sizes[i]);
        if (dtype_in(type, TYPES_SIGNED))
            add_edge(edges, type, -sizes[i]);
    }
    add_edge(edges, type, dtype_limit(type, LIMIT_LOWEST));
}

GBytes *array_edges(Dtype type, EdgeSet set)
{
    GByteArray *edges = g_byte_array_new();
    if (dtype_is_float(type))
        add_float_edges(edges, type, set);
    else
        add_integer_edges(edges, type);
    return g_byte_array_free_to_bytes(edges);
}
