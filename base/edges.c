#include "base/edges.h"

#include <math.h>

static void add_once(Array *edges, uint64_t bits)
{
    bits &= dtype_mask(edges->type);
    if (!array_holds(edges, bits))
        array_append(edges, bits);
}

static void add_float_edges(Array *edges, EdgeSet set)
{
    Dtype type = edges->type;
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
        add_once(edges, dtype_encode(type, sizes[i], ROUND_NEAREST_EVEN));
        add_once(edges, dtype_encode(type, -sizes[i], ROUND_NEAREST_EVEN));
    }
    if (set == EDGES_ALL)
        add_once(edges, dtype_encode(type, NAN, ROUND_NEAREST_EVEN));
}

static void add_integer_edges(Array *edges)
{
    Dtype type = edges->type;
    uint64_t max = dtype_limit(type, LIMIT_MAX), half = UINT64_C(1) << dtype_width(type) / 2;
    const uint64_t sizes[] = { 0, 1, 2, half - 1, half, max / 2, max / 2 + 1, max - 1, max };
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        if (sizes[i] <= max)
            add_once(edges, sizes[i]);
        if (dtype_in(type, TYPES_SIGNED))
            add_once(edges, -sizes[i]);
    }
    add_once(edges, dtype_limit(type, LIMIT_LOWEST));
}

Array *edges_of_type(Dtype type, EdgeSet set)
{
    Array *edges = array_new(type, shape_flat(0));
    if (dtype_is_float(type))
        add_float_edges(edges, set);
    else
        add_integer_edges(edges);
    return edges;
}

void edges_add_around(Array *edges, double value, int reach)
{
    Dtype type = edges->type;
    double centre = dtype_round(type, value, ROUND_NEAREST_EVEN);
    for (int step = -reach; step <= reach; step++) {
        uint64_t bits = bits_of_number(type, dtype_step(type, centre, step));
        array_append(edges, bits);
        array_append(edges, bits ^ dtype_sign_bit(type));
    }
}

void edges_add_for_channel(Array *edges, Dtype channel)
{
    const double limits[] = { 0,     0x1p-126, 0.999, 1,      1.5,    256,
                              65504, 65520,    65536, 0x1p31, 0x1p32, dtypes[DTYPE_F32].max };
    array_append(edges, bits_of_number(edges->type, NAN));
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        edges_add_around(edges, limits[i], 1);

    /* Each code, each tie, and fractions on both sides of the errors that contracts allow. */
    const double fractions[] = { 0, 0.01, 0.39, 0.5, 0.61, 0.99 };
    for (int code = 0; channel == DTYPE_U8 && code < 255; code++) {
        for (size_t i = 0; i < G_N_ELEMENTS(fractions); i++)
            edges_add_around(edges, (code + fractions[i]) / 255, 1);
    }
    /* The values and ties at both ends of each binade, with odd and even neighbours. */
    for (uint64_t bits = 0; channel == DTYPE_F16 && bits < dtypes[channel].max_bits; bits++) {
        if ((bits + 3) % 1024 >= 6)
            continue;
        double value = dtype_decode(channel, bits);
        edges_add_around(edges, value, 1);
        edges_add_around(edges, (value + dtype_decode(channel, bits + 1)) / 2, 1);
    }
}

static void add_both_signs(Array *edges, const uint64_t *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        array_append(edges, patterns[i]);
        array_append(edges, patterns[i] ^ dtype_sign_bit(edges->type));
    }
}

void edges_add_for_functions(Array *edges, int reach)
{
    const DtypeInfo *info = &dtypes[edges->type];
    double whole = ldexp(1, info->precision);
    const double limits[] = { 0, info->min_normal, 0.5, 1, 2, whole / 2, whole, info->max };
    const double ordinary[] = { info->min_normal / 2, 0.25, 1.5, 2.5, 3, 4, 5, 7, 10, 100 };
    const uint64_t nans[] = { bits_of_number(edges->type, NAN), info->max_bits + 2 };
    for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
        edges_add_around(edges, limits[i], reach);
    for (size_t i = 0; i < G_N_ELEMENTS(ordinary); i++)
        edges_add_around(edges, ordinary[i], reach - 1);
    add_both_signs(edges, nans, G_N_ELEMENTS(nans));
}

Array *edges_for_comparisons(Dtype type)
{
    Array *edges = array_new(type, shape_flat(0));
    if (dtype_is_float(type)) {
        uint64_t max = dtype_limit(type, LIMIT_MAX), normal = dtype_limit(type, LIMIT_MIN_NORMAL);
        const uint64_t patterns[] = {
            0, 1, normal - 1, normal, dtype_limit(type, LIMIT_EPSILON), max - 1, max,
        };
        add_both_signs(edges, patterns, G_N_ELEMENTS(patterns));
    } else {
        /* The middle two show a wide comparison that is pieced together wrongly from halves. */
        uint64_t top = dtype_sign_bit(type), half = UINT64_C(1) << dtype_width(type) / 2;
        const uint64_t patterns[] = { 0, 1, half - 1, half, top - 2, top - 1 };
        add_both_signs(edges, patterns, G_N_ELEMENTS(patterns));
    }
    return edges;
}

Array *edges_for_sums(Dtype type)
{
    uint64_t normal = dtype_limit(type, LIMIT_MIN_NORMAL), one = bits_of_number(type, 1);
    /* This is half an ulp of 1. Adding it is a tie, from an even value for `one` and from an odd
     * value for the next. */
    uint64_t tie = dtype_limit(type, LIMIT_EPSILON) - normal;
    const uint64_t finite[] = {
        0, 1, normal - 1, normal, normal + 1, tie, tie + 1, one, one + 1, dtypes[type].max_bits,
    };
    const uint64_t specials[] = { bits_of_number(type, INFINITY), bits_of_number(type, NAN) };
    Array *edges = array_new(type, shape_flat(0));
    add_both_signs(edges, finite, G_N_ELEMENTS(finite));
    add_both_signs(edges, specials, G_N_ELEMENTS(specials));
    return edges;
}

uint64_t edge_for_integer_arithmetic(Dtype type, unsigned index)
{
    /* Those around `half` show a wide operation that is pieced together wrongly from halves. */
    uint64_t top = dtype_sign_bit(type), half = UINT64_C(1) << dtype_width(type) / 2;
    const uint64_t magnitudes[INTEGER_ARITHMETIC_EDGES / 3] = {
        0,   1,        2,        3,    4,        7,       10,      255,
        768, half / 2, half - 1, half, half + 1, top / 2, top / 3, top - 2,
    };
    uint64_t magnitude = magnitudes[index / 3];
    const uint64_t forms[] = { magnitude, -magnitude, magnitude ^ top };
    /* The negated 0 would be a repeat, so the signed maximum takes its place. */
    return (index == 1 ? top - 1 : forms[index % 3]) & dtype_mask(type);
}
