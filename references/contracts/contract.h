/* What each API promises: per operator and type, a bound and the clause that it comes from. */
#pragma once

#include "references/judge/exact.h"

#include <glib.h>

typedef struct Bound Bound;
typedef struct Formula Formula;

/* The representable values from low to high. NaN ends mean that any value can result. */
typedef struct {
    double low, high;
} Interval;

typedef enum {
    BOUND_NONE,      /* no promise */
    BOUND_ROUNDED,   /* the exact result, rounded as the device says it rounds */
    BOUND_ULP,       /* within `amount` ulps of the exact result */
    BOUND_STEPS,     /* within `amount` representable values of the nearest-even result */
    BOUND_ABSOLUTE,  /* within `amount` of the exact result */
    BOUND_RELATIVE,  /* within `amount` times the exact result */
    BOUND_INHERITED, /* as accurate as `formula` with every step at its worst, or within `amount`
                        ulps */
    BOUND_VARYING,   /* one of the above, chosen by `at` from the operands */
} BoundKind;

struct Bound {
    BoundKind kind;
    double amount;
    Bound (*at)(Dtype type, const double *operands);
    Interval (*formula)(Formula *formula, const double *operands);
};

/* clang-format off */
#define NO_BOUND { .kind = BOUND_NONE }
#define ROUNDED { .kind = BOUND_ROUNDED }
#define ULP(n) { .kind = BOUND_ULP, .amount = (n) }
#define STEPS(n) { .kind = BOUND_STEPS, .amount = (n) }
#define ABSOLUTE(n) { .kind = BOUND_ABSOLUTE, .amount = (n) }
#define RELATIVE(n) { .kind = BOUND_RELATIVE, .amount = (n) }
#define INHERITED(function) { .kind = BOUND_INHERITED, .formula = (function) }
#define VARYING(function) { .kind = BOUND_VARYING, .at = (function) }
/* clang-format on */

/* Defines a function for VARYING from an expression in the operands `x`. */
#define DEFINE_BOUND(name, expression)                                                             \
    static Bound name(Dtype type G_GNUC_UNUSED, const double *x)                                   \
    {                                                                                              \
        return expression;                                                                         \
    }

typedef enum {
    /* An operand or result that is subnormal may become a zero of either sign. */
    TERM_MAY_FLUSH = 1 << 0,
    /* No promise for an infinite or NaN operand. */
    TERM_FINITE_OPERANDS = 1 << 1,
    /* No promise for a result that is infinite, NaN or beyond the range. */
    TERM_FINITE_RESULT = 1 << 2,
    /* Zeros may have either sign, as operands and as results. */
    TERM_UNSIGNED_ZERO = 1 << 3,
    /* Special values such as exp(0) have the same bound as any other. */
    TERM_NOTHING_PRESCRIBED = 1 << 4,
    /* An operand halfway between two integers may go to either. */
    TERM_EITHER_TIE = 1 << 5,
    /* A NaN operand may be passed on or passed over. */
    TERM_EITHER_NAN = 1 << 6,
    /* An infinity that a zero operand gives may have either sign. */
    TERM_UNSIGNED_POLE = 1 << 7,
    /* The bound is documented but not guaranteed: see judge.h. */
    TERM_ADVISORY = 1 << 8,
    /* A bound that reaches past the finite range admits infinity and the largest finite value. */
    TERM_ANY_OVERFLOW = 1 << 9,
    /* Either rounding is to nearest even or toward zero, and never otherwise away from zero. */
    TERM_NEAREST_OR_ZERO = 1 << 10,
    /* A result of -0 may come back as +0. */
    TERM_POSITIVE_ZERO = 1 << 11,
    /* No promise if the second operand exceeds the third. */
    TERM_ORDERED_LIMITS = 1 << 12,
    /* An operand that was taken for zero may come back as it was, in that zero's place. */
    TERM_RETURNS_FLUSHED = 1 << 13,
    /* No promise for a NaN operand. */
    TERM_ORDERED_OPERANDS = 1 << 14,
    /* A zero that a non-zero operand gives may have either sign. */
    TERM_UNSIGNED_ROOT = 1 << 15,
    /* The rest each belong to one operator: see leeway.c. */
    TERM_MAY_SPLIT = 1 << 16,           /* mad may round its product */
    TERM_EITHER_EXTREME = 1 << 17,      /* ilogb has two results for zero and two for NaN */
    TERM_SKIPS_SUBNORMALS = 1 << 18,    /* where they are flushed, nextafter may pass over them */
    TERM_MAY_REACH_ONE = 1 << 19,       /* fract may round up to 1 */
    TERM_SMALL_POWER_FLUSHES = 1 << 20, /* ldexp may give zero if 2^n is subnormal */
    TERM_SEVEN_BITS = 1 << 21,          /* only so many bits of remquo's quotient count */
    TERM_THREE_BITS = 1 << 22,
    TERM_EITHER_EQUAL = 1 << 23, /* nextafter may return either of two equal operands */
    /* These two tighten a promise, where the others loosen it. */
    TERM_ORDERED_ZEROS = 1 << 24, /* min and max take -0 to be less than +0 */
    TERM_SIGNED_NAN = 1 << 25,    /* signbit reads the sign of a NaN too */
} Terms;

/* What a compiler that may break IEEE 754's special cases takes for itself. */
enum {
    TERMS_NO_SPECIALS = TERM_FINITE_OPERANDS | TERM_FINITE_RESULT | TERM_UNSIGNED_ZERO |
                        TERM_NOTHING_PRESCRIBED | TERM_ANY_OVERFLOW
};

/* A row of a contract's table. */
typedef struct {
    const char *operators; /* names, separated by spaces */
    Bound f16, f32, f64;   /* bf16 reads the f16 column where the API has bf16 */
    unsigned terms;
    const char *clause; /* NULL for the contract's usual one */
} Rule;

#define FLOAT_COMPARISONS "isequal isnotequal isgreater isgreaterequal isless islessequal"

typedef struct Contract Contract;

/* One rule, applied to one type on one device. */
typedef struct {
    const Contract *contract;
    const Operation *op;
    Dtype type;
    FloatTraits traits;
    Bound bound;
    Rounding rounding;
    double ulp_scale; /* above 1 where a type is only held to a narrower type's precision */
    unsigned terms;
    const char *clause;
} Promise;

struct Contract {
    const char *name;
    const char *clause;
    unsigned types;       /* those that it says anything about */
    const Rule *rules;    /* ends with an empty row */
    const Contract *base; /* supplies the operators that `rules` lacks; optional */
    const Contract *fast; /* for fast-math builds and the native_ functions; optional */
    /* The minimum and maximum over a subgroup take infinities wherever comparisons do. */
    bool subgroups_compare_infinities;
    /* An atomic addition rounds, and keeps subnormals, as the device's own addition does. */
    bool atomic_add_follows_traits;
    /* Adds the terms that follow from the type and from the device's traits. */
    void (*adapt)(Promise *promise);
    /* The traits of the most lenient device that the contract permits. */
    FloatTraits (*most_lenient)(Dtype type);
};

extern const Contract contract_opencl, contract_opencl_embedded, contract_portable;
extern const Contract contract_vulkan, contract_cuda, contract_hip;
extern const Contract contract_opencl_fast, contract_opencl_embedded_fast, contract_hip_fast;
extern const Contract *const contracts[]; /* ends with NULL */

/* NULL if there is none. */
const Contract *contract_find(const char *name);

/* What holds in a fast-math build. */
const Contract *contract_fast(const Contract *contract);

/* The bound is BOUND_NONE where the contract has no rule. */
Promise contract_promise(const Contract *contract, const Operation *op, Dtype type,
                         FloatTraits traits);

/* The bound for these operands: never BOUND_VARYING. */
Bound promise_bound(const Promise *promise, const double *operands);

/* Whether a space-separated list holds a name. */
bool contract_lists(const char *names, const char *name);

/* How an operator rounds on an OpenCL device whose profile lets it choose its default. */
Rounding opencl_rounding(const Promise *promise);

/* The traits of a device that follows IEEE 754 in full. */
FloatTraits ieee_traits(Dtype type);
