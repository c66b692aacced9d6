#include "references/judge/conversion.h"

#include "base/steps.h"

#include <math.h>

enum {
    NO_PROMISE = 1 << 0,
    /* A subnormal may be taken for, or become, a zero of either sign. */
    FLUSHES_OPERAND = 1 << 1,
    FLUSHES_RESULT = 1 << 2,
    /* No promise for an operand or result that is infinite or NaN. */
    FINITE_ONLY = 1 << 3,
    /* Where that holds, a zero may also have either sign. */
    LOOSE_ZERO = 1 << 4,
    /* The result is an integer that holds the bits, so FINITE_ONLY does not excuse an overflow. */
    PACKED_RESULT = 1 << 5,
    EITHER_NEIGHBOUR = 1 << 6,
    /* An f64 result may be anywhere between its neighbours of f32's precision, and an f64 operand
     * may be rounded to that precision first. */
    COARSE_F64 = 1 << 7,
    /* No promise for an operand outside the result's range, even if it rounds into it. */
    IN_RANGE_ONLY = 1 << 8,
    /* NaN gives the integer with only its top bit set. */
    NAN_IS_TOP_BIT = 1 << 9,
    /* f16 has subnormals, infinities and NaN, whatever its arithmetic has. */
    WHOLE_F16 = 1 << 10,
    /* f32 has infinities and NaN, whatever its arithmetic has. */
    F32_SPECIALS = 1 << 11,
    /* Subnormals of either type are kept only if the device keeps those of both. */
    JOINT_FLUSHING = 1 << 12,
};

enum { CAST = 1 << 0, ROUNDING = 1 << 1, SATURATING = 1 << 2, STORAGE = 1 << 3, ANY_FORM = 15 };

/* Every row that matches adds its terms, and the last clause stands. */
typedef struct {
    const char *contracts; /* names, separated by spaces */
    unsigned from, to, forms;
    unsigned terms;
    const char *clause;
} ConversionRule;

static const char opencl[] = "opencl opencl-embedded";

static const ConversionRule rules[] = {
    { "portable", TYPES_ANY, TYPES_ANY, ANY_FORM, 0, "portable: IEEE 754, rounded once" },

    { opencl, TYPES_ANY, TYPES_ANY, ANY_FORM, 0, "OpenCL C, Explicit Conversions" },
    { opencl, TYPES_ANY, TYPES_ANY, CAST, 0,
      "OpenCL C, Explicit Casts, Rounding Modes and Relative Error as ULPs" },
    /* C99 leaves it to the implementation how a signed type wraps. */
    { opencl, TYPES_INTEGER, TYPES_SIGNED, CAST | ROUNDING, IN_RANGE_ONLY },
    { opencl, TYPES_FLOAT, TYPES_INTEGER, ROUNDING, IN_RANGE_ONLY },
    { opencl, TYPES_ANY, TYPES_ANY, STORAGE, WHOLE_F16, "OpenCL C, The half Data Type" },
    { "opencl-embedded", TYPES_F16, TYPES_ANY, STORAGE, FLUSHES_OPERAND },
    { "opencl-embedded", TYPES_ANY, TYPES_F16, STORAGE, FLUSHES_RESULT },
    { "opencl-embedded", TYPES_ANY, TYPES_ANY, ANY_FORM, F32_SPECIALS },

    { "vulkan", TYPES_ANY, TYPES_ANY, ANY_FORM, LOOSE_ZERO | COARSE_F64,
      "Vulkan, Precision and Operation of SPIR-V Instructions" },
    /* SignedZeroInfNanPreserve does not bind the conversions from integers. */
    { "vulkan", TYPES_INTEGER, TYPES_FLOAT, ANY_FORM, FINITE_ONLY },
    /* Of the float controls, only DenormPreserve binds PackHalf2x16 and UnpackHalf2x16. The
     * specification does not say which width's mode counts. */
    { "vulkan", TYPES_ANY, TYPES_ANY, STORAGE, JOINT_FLUSHING | FINITE_ONLY | EITHER_NEIGHBOUR },
    { "vulkan", TYPES_ANY, TYPES_F16, STORAGE, PACKED_RESULT },

    { "cuda", TYPES_ANY, TYPES_ANY, ANY_FORM, 0,
      "CUDA Math API, Type Casting Intrinsics and each type's conversions" },
    { "cuda", TYPES_FLOAT, TYPES_INTEGER64, SATURATING, NAN_IS_TOP_BIT },

    { "hip", TYPES_ANY, TYPES_ANY, ANY_FORM, 0,
      "IEEE 754, in the rounding mode that HIP's intrinsic is named for (not normative)" },
};

static unsigned form_of(const Conversion *conversion)
{
    if (conversion->in_storage)
        return STORAGE;
    if (conversion->saturates)
        return SATURATING;
    return conversion->rounding == ROUND_EITHER ? CAST : ROUNDING;
}

/* A device is excused only what its contract makes optional. */
static FloatTraits owed_traits(const Contract *contract, Dtype type, const FloatTraits *traits)
{
    if (!dtype_is_float(type))
        return ieee_traits(type);
    FloatTraits floor = contract->most_lenient(type);
    return (FloatTraits){
        floor.keeps_subnormals || traits[type].keeps_subnormals,
        floor.keeps_specials || traits[type].keeps_specials,
        floor.rounding == ROUND_NEAREST_EVEN ? floor.rounding : traits[type].rounding,
    };
}

ConversionPromise conversion_promise(const Contract *contract, const Conversion *conversion,
                                     const FloatTraits *traits)
{
    ConversionPromise promise = { *conversion };
    for (const ConversionRule *rule = rules; rule < rules + G_N_ELEMENTS(rules); rule++) {
        if (contract_lists(rule->contracts, contract->name) &&
            dtype_in(conversion->from, rule->from) && dtype_in(conversion->to, rule->to) &&
            (form_of(conversion) & rule->forms)) {
            promise.terms |= rule->terms;
            promise.clause = rule->clause ? rule->clause : promise.clause;
        }
    }
    unsigned floats = (DTYPE_BIT(conversion->from) | DTYPE_BIT(conversion->to)) & TYPES_FLOAT;
    if (!promise.clause || (floats & ~contract->types))
        promise.terms |= NO_PROMISE;

    FloatTraits from = owed_traits(contract, conversion->from, traits);
    FloatTraits to = owed_traits(contract, conversion->to, traits);
    if (promise.terms & WHOLE_F16) {
        FloatTraits *half = conversion->to == DTYPE_F16 ? &to : &from;
        half->keeps_subnormals = half->keeps_specials = true;
        /* A store takes "the default rounding mode", which may be either type's. */
        if (from.rounding != to.rounding)
            to.rounding = ROUND_EITHER;
    }
    if (promise.terms & F32_SPECIALS) {
        from.keeps_specials |= conversion->from == DTYPE_F32;
        to.keeps_specials |= conversion->to == DTYPE_F32;
    }
    if ((promise.terms & JOINT_FLUSHING) && from.keeps_subnormals != to.keeps_subnormals)
        from.keeps_subnormals = to.keeps_subnormals = false;
    promise.terms |= (from.keeps_subnormals ? 0 : FLUSHES_OPERAND) |
                     (to.keeps_subnormals ? 0 : FLUSHES_RESULT) |
                     (from.keeps_specials && to.keeps_specials ? 0 : FINITE_ONLY);
    if (conversion->rounding == ROUND_EITHER && dtype_is_float(conversion->to))
        promise.conversion.rounding = promise.terms & EITHER_NEIGHBOUR ? ROUND_EITHER : to.rounding;
    return promise;
}

static void allow_floats(const ConversionPromise *promise, Unpacked x, ConversionResults *results)
{
    const Conversion *conversion = &promise->conversion;
    Dtype to = conversion->to;
    unsigned terms = promise->terms;
    bool coarse = (terms & COARSE_F64) && conversion->from != to;
    bool either = conversion->rounding == ROUND_EITHER || (coarse && to == DTYPE_F64);
    Rounding in = either ? ROUND_TOWARD_ZERO : conversion->rounding;
    Rounding out = either ? unpacked_outward(x) : conversion->rounding;
    results->inner = unpacked_to_float(conversion, x, in);
    results->outer = either ? unpacked_to_float(conversion, x, out) : results->inner;
    if (coarse && (to == DTYPE_F64 || conversion->from == DTYPE_F64)) {
        uint64_t inner = unpacked_to_float(conversion, unpacked_to_f32_precision(x, in), in);
        uint64_t outer = unpacked_to_float(conversion, unpacked_to_f32_precision(x, out), out);
        results->inner = MIN(results->inner, inner);
        results->outer = MAX(results->outer, outer);
    }

    uint64_t sign = results->outer & dtype_sign_bit(to);
    bool overflows = x.kind == UNPACKED_FINITE && results->outer - sign > dtypes[to].max_bits;
    results->undefined |= overflows && (terms & FINITE_ONLY) && !(terms & PACKED_RESULT);
    results->or_zero |= (terms & FLUSHES_RESULT) && unpacked_is_tiny(x, to);
    results->or_zero |=
        (terms & FINITE_ONLY) && (terms & LOOSE_ZERO) && results->inner % dtype_sign_bit(to) == 0;
}

ConversionResults conversion_allowed(const ConversionPromise *promise, uint64_t operand)
{
    const Conversion *conversion = &promise->conversion;
    unsigned terms = promise->terms;
    Unpacked x = unpack_value(conversion->from, operand);
    ConversionResults results = {
        .undefined = (terms & NO_PROMISE) || ((terms & FINITE_ONLY) && x.kind != UNPACKED_FINITE),
        .or_zero = (terms & FLUSHES_OPERAND) && unpacked_is_tiny(x, conversion->from),
    };
    if (dtype_is_float(conversion->to)) {
        allow_floats(promise, x, &results);
        return results;
    }
    if ((terms & IN_RANGE_ONLY) &&
        !unpacked_to_integer(conversion->to, x, unpacked_outward(x), &results.inner))
        results.undefined = true;
    if (!conversion_exact(conversion, operand, &results.inner))
        results.undefined = true;
    if ((terms & NAN_IS_TOP_BIT) && x.kind == UNPACKED_NAN)
        results.inner = dtype_sign_bit(conversion->to);
    results.outer = results.inner;
    return results;
}

ConversionGrid conversion_grid(const ConversionPromise *promise)
{
    const Conversion *conversion = &promise->conversion;
    if (!dtype_is_float(conversion->to))
        return (ConversionGrid){ conversion_rounding(conversion) };
    if ((promise->terms & COARSE_F64) && conversion->to == DTYPE_F64)
        return (ConversionGrid){ ROUND_EITHER, dtypes[DTYPE_F32].precision };
    return (ConversionGrid){ conversion->rounding, dtypes[conversion->to].precision };
}

static bool holds(const ConversionResults *results, Dtype type, uint64_t got)
{
    if (results->undefined || (results->inner <= got && got <= results->outer))
        return true;
    Unpacked value = unpack_value(type, got);
    if (value.kind == UNPACKED_NAN)
        return unpack_value(type, results->outer).kind == UNPACKED_NAN;
    return results->or_zero && value.kind == UNPACKED_FINITE && !value.significand;
}

Ruling conversion_judge(const ConversionPromise *own, const ConversionPromise *portable,
                        uint64_t operand, uint64_t got)
{
    Dtype type = own->conversion.to;
    ConversionResults allowed = conversion_allowed(own, operand);
    ConversionResults strict = conversion_allowed(portable, operand);
    Ruling ruling = { VERDICT_FORBIDDEN };
    if (holds(&allowed, type, got))
        ruling = (Ruling){ allowed.undefined ? VERDICT_UNDEFINED : VERDICT_ALLOWED,
                           .deviates = !holds(&strict, type, got) };
    if (ruling.verdict == VERDICT_FORBIDDEN || ruling.deviates)
        ruling.distance = steps_distance(type, got, strict.inner);
    return ruling;
}
