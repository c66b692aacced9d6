#include "suites/math/inputs.h"

#include <math.h>

/* Only exact operations and the constants here go into inputs, so every host builds the same. */

typedef struct {
    uint64_t bits[MAX_OPERANDS];
} OperandRow;

typedef struct {
    const Operation *function;
    const Operation *op;
    Dtype type;
    Random *random;
    GArray *values; /* of uint64_t */
    GArray *rows;
} MathInputBuilder;

static uint64_t nearest(const MathInputBuilder *builder, double value)
{
    return dtype_encode(builder->type, value, ROUND_NEAREST_EVEN);
}

static void add_bits(MathInputBuilder *builder, uint64_t bits)
{
    uint64_t both[] = { bits, bits ^ dtype_sign_bit(builder->type) };
    g_array_append_vals(builder->values, both, 2);
}

/* A value and `reach` neighbours on each side, with both signs. */
static void add_around(MathInputBuilder *builder, double value, int reach)
{
    double centre = dtype_round(builder->type, value, ROUND_NEAREST_EVEN);
    for (int step = -reach; step <= reach; step++)
        add_bits(builder, nearest(builder, dtype_step(builder->type, centre, step)));
}

static void add_edges(MathInputBuilder *builder, int reach)
{
    const DtypeInfo *info = &dtypes[builder->type];
    double whole = ldexp(1, info->precision);
    const double edges[] = { 0, info->min_normal, 0.5, 1, 2, whole / 2, whole, info->max };
    const double ordinary[] = { info->min_normal / 2, 0.25, 1.5, 2.5, 3, 4, 5, 7, 10, 100 };
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
        add_around(builder, edges[i], reach);
    for (size_t i = 0; i < G_N_ELEMENTS(ordinary); i++)
        add_around(builder, ordinary[i], reach - 1);
    add_bits(builder, nearest(builder, NAN));
    add_bits(builder, info->max_bits + 2);
}

/* Every binade's edge in the narrow types; in f64, the outer and middle ones and a spread. */
static void add_binades(MathInputBuilder *builder)
{
    const DtypeInfo *info = &dtypes[builder->type];
    int lowest = info->min_exponent - info->precision + 1, highest = 1 - info->min_exponent;
    for (int exponent = lowest; exponent <= highest; exponent++) {
        if (abs(exponent) < 130 || abs(exponent) > 1015 || exponent % 16 == 0)
            add_around(builder, ldexp(1, exponent), 1);
    }
}

static void add_angles(MathInputBuilder *builder)
{
    for (int quarter = 1; quarter <= 64; quarter++)
        add_around(builder, quarter * G_PI_4, 2);
    for (int i = 0; i < 128; i++)
        add_around(builder, (double)(random_bits(builder->random) >> (63 - i % 48)) * G_PI_2, 1);
    /* The f32 and the f64 nearest to any multiple of pi/2, and angles that drivers have missed. */
    const double worst[] = { 0x1.f37c8ap+95, 0x1.6ac5b262ca1ffp+849, 6815.69, 1e22, 105615 };
    for (size_t i = 0; i < G_N_ELEMENTS(worst); i++)
        add_around(builder, worst[i], 8);
}

static void add_overflows(MathInputBuilder *builder)
{
    const DtypeInfo *info = &dtypes[builder->type];
    int top = 2 - info->min_exponent, digits = info->precision;
    const int powers[] = { top,    top + 1,    top - 2,   top - 3 + digits, top - 2 + digits,
                           digits, digits + 1, digits + 2 };
    for (size_t i = 0; i < G_N_ELEMENTS(powers); i++) {
        add_around(builder, powers[i] * G_LN2, 8);
        add_around(builder, powers[i] * G_LN2 / 2, 8);
    }
    add_around(builder, sqrt(info->max), 8);
}

static void add_ranges(MathInputBuilder *builder)
{
    const DtypeInfo *info = &dtypes[builder->type];
    int top = 2 - info->min_exponent;
    const int powers[] = { top, top - 2, top - 3 + info->precision, top - 2 + info->precision };
    for (size_t i = 0; i < G_N_ELEMENTS(powers); i++) {
        add_around(builder, powers[i], 8);
        add_around(builder, powers[i] * (G_LN2 / G_LN10), 8);
    }
    for (int whole = 1; whole <= 200; whole++)
        add_around(builder, whole, 1);
    /* In f32 and f64, erfc turns subnormal and then zero, and gamma overflows; lgamma's zeros. */
    const double ends[] = { 9.194549,  10.054195,          26.543258454250981, 27.226017111108366,
                            35.040096, 171.62437695630272, 2.4570247382208006, 2.7476826467274126 };
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        add_around(builder, ends[i], 8);
}

static void add_ties(MathInputBuilder *builder)
{
    for (int half = 1; half <= 40; half++)
        add_around(builder, half / 2.0, 1);
    for (int exponent = 4; exponent <= dtypes[builder->type].precision; exponent++) {
        for (int half = -3; half <= 3; half++)
            add_around(builder, ldexp(1, exponent) + half / 2.0, 1);
    }
}

/* Inputs at which some driver has been wrong or surprising, too rare for samples to find. */
static void add_reported(MathInputBuilder *builder)
{
    const double reported[] = {
        46, 89, 584.5, 1.9e19, 0x1.000778p-126, 0x1.fff86cp-1, 0x1.7267bp-5, 0x1.8e1692p-2,
    };
    for (size_t i = 0; i < G_N_ELEMENTS(reported); i++)
        add_around(builder, reported[i], 0);
}

static double uniform(const MathInputBuilder *builder, double low, double high)
{
    return low + (high - low) * random_fraction(builder->random);
}

/* Random bits reach every binade; the other kinds cover the part where results vary. */
static uint64_t sample(const MathInputBuilder *builder, unsigned kind)
{
    const Operation *function = builder->function;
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
    g_assert(builder->values->len > 0);
    return g_array_index(builder->values, uint64_t,
                         random_below(builder->random, builder->values->len));
}

static uint64_t third_operand(const MathInputBuilder *builder, uint64_t a, uint64_t b)
{
    static const uint32_t conditions[] = { 0, 1, 0, 0xffffffff, 0, 0x80000000, 0, 0x10000 };
    if (builder->op->flags & OPERATION_INTEGER_LAST)
        return conditions[random_below(builder->random, G_N_ELEMENTS(conditions))];
    unsigned kind = (unsigned)random_below(builder->random, 8);
    double product = dtype_decode(builder->type, a) * dtype_decode(builder->type, b);
    if (kind < 4 || !(builder->function->domain.hard & HARD_PRODUCTS))
        return kind % 2 ? any_edge(builder) : sample(builder, kind);
    /* So small an addend decides a tie, unless the sum is rounded twice. */
    int shift = kind < 6 ? 0
                         : (int)random_below(builder->random,
                                             4 * (uint64_t)dtypes[builder->type].precision);
    return beside(builder, ldexp(kind == 7 ? product : -product, -shift), 1);
}

/* A second operand that is an integer comes from the value: those out of range give the limits,
 * and fractions give powers up to twice the width of the exponent's range. */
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

/* Factors with half the digits each give ties. Some products lie at the ends of the range. */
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
    add_edges(builder, 4);
    add_binades(builder);
    add_reported(builder);
    if (builder->function->domain.hard & HARD_ANGLES)
        add_angles(builder);
    if (builder->function->domain.hard & HARD_OVERFLOW)
        add_overflows(builder);
    if (builder->function->domain.hard & HARD_TIES)
        add_ties(builder);
    if (builder->function->domain.hard & HARD_RANGES)
        add_ranges(builder);
    for (unsigned i = 0; i < builder->values->len; i++)
        add_row(builder, g_array_index(builder->values, uint64_t, i), 0);
    for (unsigned i = 0; i < samples; i++)
        add_row(builder, sample(builder, i), 0);
}

static void build_every_pair(MathInputBuilder *builder, size_t samples G_GNUC_UNUSED)
{
    for (uint64_t bits = 0; bits <= UINT16_MAX; bits++)
        add_row(builder, bits >> 8, bits & UINT8_MAX);
}

static void build_pairs(MathInputBuilder *builder, size_t samples)
{
    add_edges(builder, 1);
    const uint64_t *edges = (const uint64_t *)builder->values->data;
    for (unsigned i = 0; i < builder->values->len; i++) {
        for (unsigned k = 0; k < builder->values->len; k++)
            add_row(builder, edges[i], edges[k]);
    }
    for (unsigned i = 0; i < samples; i++) {
        uint64_t first = sample(builder, i);
        if (i % 3 == 0 && (builder->function->domain.hard & HARD_POWERS))
            add_power(builder);
        else if (i % 3 == 0 && (builder->function->domain.hard & HARD_QUOTIENTS))
            add_quotient(builder);
        else if (i % 3 == 0 && (builder->function->domain.hard & HARD_NEIGHBOURS))
            add_neighbours(builder, first);
        else if (i % 3 == 0 && (builder->function->domain.hard & HARD_PRODUCTS))
            add_product(builder);
        else if (i % 16 == 1)
            add_row(builder, first, any_edge(builder));
        else if (i % 16 == 4)
            add_row(builder, any_edge(builder), first);
        else
            add_row(builder, first, sample(builder, i));
    }
}

/* Vector code often takes one path for all lanes when any lane is special, so in the shuffled
 * order edges share a vector with ordinary values, and come in every lane. */
static void shuffle(MathInputBuilder *builder)
{
    OperandRow *rows = (OperandRow *)builder->rows->data;
    for (size_t left = builder->rows->len; left > 1; left--) {
        size_t pick = random_below(builder->random, left);
        OperandRow last = rows[left - 1];
        rows[left - 1] = rows[pick];
        rows[pick] = last;
    }
}

MathInputs math_inputs(const MathRequest *request, Random *random)
{
    const Operation *function = request->function;
    Dtype type = request->type;
    unsigned lanes = request->lanes;
    /* MPFR judges most f64 results, and is some twenty times slower than the screen. */
    static const size_t samples_at[DEPTH_COUNT] = { 1 << 15, 1 << 20, 1 << 22 };
    size_t samples = samples_at[request->depth] / request->share / (type == DTYPE_F64 ? 8 : 1);

    g_autoptr(GArray) values = g_array_new(false, false, sizeof(uint64_t));
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(OperandRow));
    MathInputBuilder builder = { function, function, type, random, values, rows };
    unsigned arity = builder.op->arity;
    bool is_unary = arity == 1 || request->one_free,
         is_small = arity == 2 && request->depth > DEPTH_QUICK && dtype_width(type) == 8 &&
                    !(builder.op->flags & OPERATION_INTEGER_LAST);
    (is_unary ? build_unary : is_small ? build_every_pair : build_pairs)(&builder, samples);
    while (rows->len % lanes)
        add_row(&builder, sample(&builder, 2), arity == 1 ? 0 : sample(&builder, 3));
    if (lanes > 1)
        shuffle(&builder);

    MathInputs inputs = { .count = rows->len,
                          .is_complete = is_unary ? dtype_width(type) <= 16 : is_small };
    for (unsigned k = 0; k < arity; k++) {
        Dtype operand_type = operation_operand_type(builder.op, type, k);
        inputs.operands[k] = g_malloc_n(rows->len, dtype_bytes(operand_type));
        for (size_t i = 0; i < rows->len; i++)
            dtype_store(operand_type, inputs.operands[k], i,
                        g_array_index(rows, OperandRow, i).bits[is_unary ? 0 : k]);
    }
    return inputs;
}

void math_inputs_clear(MathInputs *inputs)
{
    for (unsigned k = 0; k < MAX_OPERANDS; k++)
        g_free(inputs->operands[k]);
}
