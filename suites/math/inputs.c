#include "suites/math/inputs.h"

#include <math.h>

/* Inputs are made only by exact operations, so that they never depend on the host's libm. */

typedef struct {
    uint64_t bits[MAX_OPERANDS];
} OperandRow;

typedef struct {
    const Operation *op;
    Dtype type;
    Random *random;
    Array *values; /* edges and hard cases of a single operand */
    GArray *rows;  /* of OperandRow */
} MathInputBuilder;

static uint64_t nearest(const MathInputBuilder *builder, double value)
{
    return bits_of_number(builder->type, value);
}

/* Adds every power of two. Of f64's, it adds the outer ones, the middle ones and every 16th. */
static void add_binades(MathInputBuilder *builder)
{
    const DtypeInfo *info = &dtypes[builder->type];
    int lowest = info->min_exponent - info->precision + 1, highest = 1 - info->min_exponent;
    for (int exponent = lowest; exponent <= highest; exponent++) {
        if (abs(exponent) < 130 || abs(exponent) > 1015 || exponent % 16 == 0)
            edges_add_around(builder->values, ldexp(1, exponent), 1);
    }
}

static void add_angles(MathInputBuilder *builder)
{
    for (int quarter = 1; quarter <= 64; quarter++)
        edges_add_around(builder->values, quarter * G_PI_4, 2);
    for (int i = 0; i < 128; i++)
        edges_add_around(builder->values,
                         (double)(random_bits(builder->random) >> (63 - i % 48)) * G_PI_2, 1);
    /* The first two are the f32 and the f64 that lie closest to a multiple of pi/2. Drivers have
     * been wrong at the others. */
    const double worst[] = { 0x1.f37c8ap+95, 0x1.6ac5b262ca1ffp+849, 6815.69, 1e22, 105615 };
    for (size_t i = 0; i < G_N_ELEMENTS(worst); i++)
        edges_add_around(builder->values, worst[i], 8);
}

static void add_overflows(MathInputBuilder *builder)
{
    const DtypeInfo *info = &dtypes[builder->type];
    int top = 2 - info->min_exponent, digits = info->precision;
    const int powers[] = { top,    top + 1,    top - 2,   top - 3 + digits, top - 2 + digits,
                           digits, digits + 1, digits + 2 };
    for (size_t i = 0; i < G_N_ELEMENTS(powers); i++) {
        edges_add_around(builder->values, powers[i] * G_LN2, 8);
        edges_add_around(builder->values, powers[i] * G_LN2 / 2, 8);
    }
    edges_add_around(builder->values, sqrt(info->max), 8);
}

static void add_ranges(MathInputBuilder *builder)
{
    const DtypeInfo *info = &dtypes[builder->type];
    int top = 2 - info->min_exponent;
    const int powers[] = { top, top - 2, top - 3 + info->precision, top - 2 + info->precision };
    for (size_t i = 0; i < G_N_ELEMENTS(powers); i++) {
        edges_add_around(builder->values, powers[i], 8);
        edges_add_around(builder->values, powers[i] * (G_LN2 / G_LN10), 8);
    }
    for (int whole = 1; whole <= 200; whole++)
        edges_add_around(builder->values, whole, 1);
    /* These are where erfc becomes subnormal and then zero in f32 and in f64, where gamma overflows
     * in each, and the magnitudes of two negative zeros of lgamma. */
    const double ends[] = { 9.194549,  10.054195,          26.543258454250981, 27.226017111108366,
                            35.040096, 171.62437695630272, 2.4570247382208006, 2.7476826467274126 };
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        edges_add_around(builder->values, ends[i], 8);
}

static void add_ties(MathInputBuilder *builder)
{
    for (int half = 1; half <= 40; half++)
        edges_add_around(builder->values, half / 2.0, 1);
    for (int exponent = 4; exponent <= dtypes[builder->type].precision; exponent++) {
        for (int half = -3; half <= 3; half++)
            edges_add_around(builder->values, ldexp(1, exponent) + half / 2.0, 1);
    }
}

/* Drivers have been wrong or surprising at these inputs, which samples would rarely find. */
static void add_reported(MathInputBuilder *builder)
{
    const double reported[] = {
        46, 89, 584.5, 1.9e19, 0x1.000778p-126, 0x1.fff86cp-1, 0x1.7267bp-5, 0x1.8e1692p-2,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(reported); i++)
        edges_add_around(builder->values, reported[i], 0);
}

static double uniform(const MathInputBuilder *builder, double low, double high)
{
    return low + (high - low) * random_fraction(builder->random);
}

/* Half the samples are random bits, which reach every binade. The others lie in the range where the
 * function changes most. */
static uint64_t sample(const MathInputBuilder *builder, unsigned kind)
{
    const Operation *function = builder->op;
    if (kind % 4 < 2)
        return random_bits(builder->random) & dtype_mask(builder->type);
    double value = uniform(builder, function->domain.low, function->domain.high);
    if (kind % 4 == 3) {
        double centre = function->domain.low < 0 ? 0 : 1;
        value = centre + ldexp(value - centre, -(int)random_below(builder->random, 30));
    }
    /* The low bits of a double made this way are mostly zero. */
    return nearest(builder, value) ^ random_below(builder->random, 4);
}

static uint64_t beside(const MathInputBuilder *builder, double value, int reach)
{
    int64_t steps = (int64_t)random_below(builder->random, 2 * (uint64_t)reach + 1) - reach;
    value = dtype_round(builder->type, value, ROUND_NEAREST_EVEN);
    return nearest(builder, isnan(value) ? value : dtype_step(builder->type, value, steps));
}

static uint64_t any_edge(const MathInputBuilder *builder)
{
    g_assert(builder->values->count > 0);
    return array_get(builder->values, random_below(builder->random, builder->values->count));
}

static uint64_t third_operand(const MathInputBuilder *builder, uint64_t a, uint64_t b)
{
    static const uint32_t conditions[] = { 0, 1, 0, 0xffffffff, 0, 0x80000000, 0, 0x10000 };
    if (builder->op->flags & OPERATION_INTEGER_LAST)
        return conditions[random_below(builder->random, G_N_ELEMENTS(conditions))];
    unsigned kind = (unsigned)random_below(builder->random, 8);
    double product = dtype_decode(builder->type, a) * dtype_decode(builder->type, b);
    if (kind < 4 || !(builder->op->domain.hard & HARD_PRODUCTS))
        return kind % 2 ? any_edge(builder) : sample(builder, kind);
    /* A tiny addend decides a tie, but is lost if the sum is rounded twice. */
    int shift = kind < 6 ? 0
                         : (int)random_below(builder->random,
                                             4 * (uint64_t)dtypes[builder->type].precision);
    return beside(builder, ldexp(kind == 7 ? product : -product, -shift), 1);
}

/* Turns a float into an integer operand. A value that is out of range gives a limit of i32. A tiny
 * one or a NaN gives a random exponent, which may well scale the result out of its range. */
static uint64_t as_integer(const MathInputBuilder *builder, uint64_t bits)
{
    double value = dtype_decode(builder->type, bits);
    int64_t span =
        4 * (int64_t)(dtypes[builder->type].precision - dtypes[builder->type].min_exponent);
    if (!(fabs(value) >= 0.25) && value != 0)
        return (uint32_t)((int64_t)random_below(builder->random, (uint64_t)span) - span / 2);
    return (uint32_t)(int32_t)CLAMP(value, INT32_MIN, INT32_MAX);
}

static void add_row(MathInputBuilder *builder, uint64_t a, uint64_t b)
{
    OperandRow row = { { a, b } };
    if (builder->op->arity == 3)
        row.bits[2] = third_operand(builder, a, b);
    else if (builder->op->arity == 2 && (builder->op->flags & OPERATION_INTEGER_LAST))
        row.bits[1] = as_integer(builder, b);
    g_array_append_val(builder->rows, row);
}

static void add_neighbours(MathInputBuilder *builder, uint64_t first)
{
    double value = dtype_decode(builder->type, first);
    if (isfinite(value) && random_below(builder->random, 2))
        value =
            dtype_gap(builder->type, value) * ((double)random_below(builder->random, 4) + 1) / 4;
    add_row(builder, first, beside(builder, random_below(builder->random, 2) ? value : -value, 2));
}

/* Two factors with half the digits each often give a tie. Some products lie at the ends of the
 * type's range. */
static void add_product(MathInputBuilder *builder)
{
    const DtypeInfo *info = &dtypes[builder->type];
    const int scales[] = { 0, 0, info->min_exponent / 2, 1 - info->min_exponent / 2 };
    int digits = info->precision / 2 + 1, scale = scales[random_below(builder->random, 4)];
    uint64_t factors[2];
    for (size_t i = 0; i < 2; i++)
        factors[i] =
            nearest(builder, ldexp(rint(ldexp(uniform(builder, -2, 2), digits)), scale - digits));
    add_row(builder, factors[0], factors[1]);
}

static void add_power(MathInputBuilder *builder)
{
    const DtypeInfo *info = &dtypes[builder->type];
    int top = 2 - info->min_exponent;
    double wanted = uniform(builder, -top - info->precision, top + 1); /* log2 of the result */
    double distance = ldexp(uniform(builder, -0.5, 1),
                            -(int)random_below(builder->random, (uint64_t)info->precision));
    int binade = (int)random_below(builder->random, (uint64_t)top);
    double base = 1 + distance, exponent = wanted * G_LN2 / distance;
    switch (random_below(builder->random, 4)) {
    case 0:
        base = ldexp(base, binade);
        exponent = wanted / (binade + 1);
        break;
    case 1:
        base = -base;
        exponent = rint(exponent);
        break;
    case 2:
        base = uniform(builder, -16, 16);
        exponent = rint(uniform(builder, -16, 16)) / 2;
        break;
    default:
        break;
    }
    add_row(builder, nearest(builder, base), nearest(builder, exponent));
}

static void add_quotient(MathInputBuilder *builder)
{
    /* A divisor with few digits makes the multiple exact. */
    int digits = dtypes[builder->type].precision / 2;
    double divisor = ldexp(rint(ldexp(uniform(builder, -1, 1), digits)),
                           (int)random_below(builder->random, 12) - 12);
    double multiple = rint(ldexp(uniform(builder, -1, 1), digits)) / 2 * divisor;
    multiple = dtype_step(builder->type, dtype_round(builder->type, multiple, ROUND_NEAREST_EVEN),
                          (int64_t)random_below(builder->random, 3) - 1);
    add_row(builder, nearest(builder, multiple), nearest(builder, divisor));
}

static void build_unary(MathInputBuilder *builder, size_t samples)
{
    if (dtype_width(builder->type) <= 16) {
        for (uint64_t bits = 0; bits <= dtype_mask(builder->type); bits++)
            add_row(builder, bits, 0);
        return;
    }
    edges_add_for_functions(builder->values, 4);
    add_binades(builder);
    add_reported(builder);
    if (builder->op->domain.hard & HARD_ANGLES)
        add_angles(builder);
    if (builder->op->domain.hard & HARD_OVERFLOW)
        add_overflows(builder);
    if (builder->op->domain.hard & HARD_TIES)
        add_ties(builder);
    if (builder->op->domain.hard & HARD_RANGES)
        add_ranges(builder);
    for (unsigned i = 0; i < builder->values->count; i++)
        add_row(builder, array_get(builder->values, i), 0);
    for (unsigned i = 0; i < samples; i++)
        add_row(builder, sample(builder, i), 0);
}

static void build_every_pair(MathInputBuilder *builder)
{
    for (uint64_t bits = 0; bits <= UINT16_MAX; bits++)
        add_row(builder, bits >> 8, bits & UINT8_MAX);
}

static void build_pairs(MathInputBuilder *builder, size_t samples)
{
    edges_add_for_functions(builder->values, 1);

    for (unsigned i = 0; i < builder->values->count; i++) {
        for (unsigned k = 0; k < builder->values->count; k++)
            add_row(builder, array_get(builder->values, i), array_get(builder->values, k));
    }
    for (unsigned i = 0; i < samples; i++) {
        uint64_t first = sample(builder, i);
        if (i % 3 == 0 && (builder->op->domain.hard & HARD_POWERS))
            add_power(builder);
        else if (i % 3 == 0 && (builder->op->domain.hard & HARD_QUOTIENTS))
            add_quotient(builder);
        else if (i % 3 == 0 && (builder->op->domain.hard & HARD_NEIGHBOURS))
            add_neighbours(builder, first);
        else if (i % 3 == 0 && (builder->op->domain.hard & HARD_PRODUCTS))
            add_product(builder);
        else if (i % 16 == 1)
            add_row(builder, first, any_edge(builder));
        else if (i % 16 == 4)
            add_row(builder, any_edge(builder), first);
        else
            add_row(builder, first, sample(builder, i));
    }
}

MathInputs math_inputs_new(const Operation *function, Dtype type, size_t count)
{
    MathInputs inputs = { count };
    for (unsigned k = 0; k < function->arity; k++)
        inputs.operands[k] =
            array_new(operation_operand_type(function, type, k), shape_flat(count));
    return inputs;
}

MathInputs math_inputs(const MathRequest *request, Random *random)
{
    const Operation *function = request->function;
    Dtype type = request->type;
    unsigned lanes = request->lanes;
    /* f64 gets fewer, because MPFR judges most of its results and is some twenty times slower than
     * the fast reference. */
    static const size_t samples_at[DEPTH_COUNT] = { 1 << 15, 1 << 20, 1 << 22 };
    size_t samples = samples_at[request->depth] / request->share / (type == DTYPE_F64 ? 8 : 1);

    g_autoptr(Array) values = array_new(type, shape_flat(0));
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(OperandRow));
    MathInputBuilder builder = { function, type, random, values, rows };
    unsigned arity = function->arity;
    bool is_unary = arity == 1 || request->one_free;
    bool is_small = arity == 2 && request->depth > DEPTH_QUICK && dtype_width(type) == 8 &&
                    !(function->flags & OPERATION_INTEGER_LAST);
    if (is_unary)
        build_unary(&builder, samples);
    else if (is_small)
        build_every_pair(&builder);
    else
        build_pairs(&builder, samples);
    while (rows->len % lanes)
        add_row(&builder, sample(&builder, 2), arity == 1 ? 0 : sample(&builder, 3));
    /* Vector code often takes a special path for all lanes if any lane needs it. After a shuffle,
     * edges share their vectors with ordinary values, and come in every lane. */
    if (lanes > 1)
        random_shuffle(random, rows->data, rows->len, sizeof(OperandRow));

    MathInputs inputs = math_inputs_new(function, type, rows->len);
    inputs.is_complete = is_unary ? dtype_width(type) <= 16 : is_small;
    for (unsigned k = 0; k < arity; k++) {
        for (size_t i = 0; i < rows->len; i++)
            array_set(inputs.operands[k], i,
                      g_array_index(rows, OperandRow, i).bits[is_unary ? 0 : k]);
    }
    return inputs;
}

void math_inputs_clear(MathInputs *inputs)
{
    for (unsigned k = 0; k < MAX_OPERANDS; k++)
        g_clear_pointer(&inputs->operands[k], array_free);
}
