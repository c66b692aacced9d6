/* The tables that make up a contract. A table ends with an empty row. */
#pragma once

#include "references/contracts/contract.h"

/* The accuracy of some math functions. */
struct BoundRow {
    const OperationId *ids;
    Bound f16, f32, f64; /* bf16 reads the f16 column where the API has bf16 */
    unsigned relaxations;
    const char *clause; /* NULL for the contract's usual one */
};

/* NULL if the table, which may itself be NULL, has no row for the operation. */
static inline const BoundRow *bound_row_find(const BoundRow *row, const Operation *op)
{
    for (; row && row->ids; row++) {
        if (operation_in(op, row->ids))
            return row;
    }
    return NULL;
}

#define FLOAT_COMPARISONS                                                                          \
    OP_ISEQUAL, OP_ISNOTEQUAL, OP_ISGREATER, OP_ISGREATEREQUAL, OP_ISLESS, OP_ISLESSEQUAL

/* Defines a function for VARYING from an expression in the operands `x`. */
#define DEFINE_BOUND(name, expression)                                                             \
    static Bound name(Dtype type G_GNUC_UNUSED, const double *x)                                   \
    {                                                                                              \
        return expression;                                                                         \
    }

enum { SIGN_POSITIVE = 1, SIGN_NEGATIVE = 2, SIGNS_BOTH = 3 };

#define ULPS_UNDEFINED INFINITY

/* The least error that an inherited f32 bound allows throughout a stretch of inputs, which spares a
 * sweep from evaluating the formula at each. Every step's interval holds the step's true value. So
 * a formula allows at least what its last step does, less a gap for rounding, and it carries the
 * spread of the earlier steps along.
 *
 * The first row that covers a block of inputs applies. Inputs between the rows, and results that
 * are further off than a row allows, go to the judge. */
struct InheritedRow {
    const OperationId *ids;
    unsigned signs;
    double from, to;            /* the operand's magnitude */
    double ulps;                /* ULPS_UNDEFINED where the formula certainly has no bound */
    double absolute;            /* an error that is allowed on top of `ulps` */
    double (*growth)(double x); /* multiplies `absolute`; optional */
};

/* The ways in which a conversion may depart from the exact result, rounded once. */
enum {
    CONVERT_NO_PROMISE = 1 << 0,
    /* A subnormal may be taken for, or become, a zero of either sign. */
    CONVERT_FLUSHES_OPERAND = 1 << 1,
    CONVERT_FLUSHES_RESULT = 1 << 2,
    /* No promise for an operand or result that is infinite or NaN. */
    CONVERT_FINITE_ONLY = 1 << 3,
    /* Where that holds, a zero may also have either sign. */
    CONVERT_LOOSE_ZERO = 1 << 4,
    /* The result is an integer that holds the bits, so CONVERT_FINITE_ONLY does not excuse an
       overflow. */
    CONVERT_PACKED_RESULT = 1 << 5,
    CONVERT_EITHER_NEIGHBOUR = 1 << 6,
    /* An f64 result may be anywhere between its neighbours of f32's precision, and an f64 operand
     * may be rounded to that precision first. */
    CONVERT_COARSE_F64 = 1 << 7,
    /* No promise for an operand outside the result's range, even if it rounds into it. */
    CONVERT_IN_RANGE_ONLY = 1 << 8,
    /* NaN gives the integer with only its top bit set. */
    CONVERT_NAN_IS_TOP_BIT = 1 << 9,
    /* f16 has subnormals, infinities and NaN, whatever its arithmetic has. */
    CONVERT_WHOLE_F16 = 1 << 10,
    /* f32 has infinities and NaN, whatever its arithmetic has. */
    CONVERT_F32_SPECIALS = 1 << 11,
    /* Subnormals of either type are kept only if the device keeps those of both. */
    CONVERT_JOINT_FLUSHING = 1 << 12,
    /* CONVERT_FINITE_ONLY holds unless the device's modules name their fast-math flags. */
    CONVERT_SPECIALS_BY_FLAGS = 1 << 13,
    /* No subnormal is flushed, whatever the device's arithmetic does. */
    CONVERT_KEEPS_SUBNORMALS = 1 << 14,
    /* An operand that is a whole gap past the range overflows, whichever way it is rounded. */
    CONVERT_MUST_OVERFLOW = 1 << 15,
};

/* The forms of a conversion, as bits. */
enum {
    AS_CAST = 1 << 0,
    AS_ROUNDING = 1 << 1, /* with a named rounding mode */
    AS_SATURATING = 1 << 2,
    AS_STORAGE = 1 << 3,
    AS_ANY_FORM = 15,
};

/* Every row that matches a conversion adds its relaxations, and the last clause stands. The
 * device's traits add flushing, the lack of special values and the default rounding. */
struct ConversionRow {
    unsigned from, to, forms;
    unsigned relaxations;
    const char *clause;
};

typedef struct {
    const OperationId *ids;
    const char *clause;
} OperationClause;

typedef struct {
    Hazard hazard;
    const char *clause;
} HazardClause;

/* Every integer operation is either `absent` or `defined`. Operands that meet no hazard of
 * `undefined` give the result of operation_evaluate. */
struct IntegerContract {
    const OperationId *promoted; /* the operations that compute 8- and 16-bit scalars as int */
    OperationClause absent;      /* the operations that the API does not have */
    OperationClause defined[8];
    HazardClause undefined[8];
    /* In place of the fields above: the contract defines only what every other one defines. */
    const char *consensus_clause;
};

/* For an image instruction that is not required to keep subnormals or special values. */
enum { RELAX_LOOSE_TEXEL = RELAX_MAY_FLUSH | RELAX_FINITE_OPERANDS | RELAX_UNSIGNED_ZERO };
