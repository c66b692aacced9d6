/* The integer operators: the result of each, and the operands on which the APIs differ. */
#pragma once

#include "base/dtype.h"

enum { INTEGER_MAX_OPERANDS = 4 };

/* The kinds of operands for which at least one API leaves the result undefined. */
typedef enum {
    HAZARD_ZERO_DIVISOR = 1 << 0,
    HAZARD_QUOTIENT_OVERFLOW = 1 << 1,  /* the lowest value is divided by -1 */
    HAZARD_NEGATIVE_REMAINDER = 1 << 2, /* an operand of rem is negative */
    HAZARD_SIGNED_OVERFLOW = 1 << 3,    /* in add, sub, mul or neg */
    HAZARD_ABS_OF_LOWEST = 1 << 4,
    HAZARD_LONG_SHIFT = 1 << 5,     /* the count is negative, or not below the width */
    HAZARD_SHIFT_OVERFLOW = 1 << 6, /* signed shl of a negative value, or one that loses bits */
    HAZARD_FIELD_OUTSIDE = 1 << 7,  /* a bit field does not lie within its word */
    HAZARD_REVERSED_RANGE = 1 << 8, /* clamp's lower limit is above its upper one */
} Hazard;

typedef enum {
    INTEGER_ADD,
    INTEGER_SUB,
    INTEGER_MUL,
    INTEGER_DIV,
    INTEGER_REM,
    INTEGER_NEG,
    INTEGER_ABS,
    INTEGER_ABS_DIFF,
    INTEGER_MIN,
    INTEGER_MAX,
    INTEGER_CLAMP,
    INTEGER_COPY,
    INTEGER_NOT,
    INTEGER_AND,
    INTEGER_OR,
    INTEGER_XOR,
    INTEGER_SHL,
    INTEGER_SHR,
    INTEGER_ROTATE,
    INTEGER_MUL_HI,
    INTEGER_ADD_SAT,
    INTEGER_SUB_SAT,
    INTEGER_HADD,
    INTEGER_RHADD,
    INTEGER_CLZ,
    INTEGER_CTZ,
    INTEGER_POPCOUNT,
    INTEGER_BIT_REVERSE,
    INTEGER_BITFIELD_EXTRACT,
    INTEGER_BITFIELD_INSERT,
    INTEGER_OPERATOR_COUNT
} IntegerOperatorId;

typedef struct {
    const char *name; /* the builtin's */
    unsigned arity;
    /* These two get operands that are extended by their type's sign. */
    uint64_t (*reference)(Dtype type, const uint64_t *x);
    unsigned (*hazards)(Dtype type, const uint64_t *x); /* NULL if there are none */
} IntegerOperator;

extern const IntegerOperator integer_operators[INTEGER_OPERATOR_COUNT];

/* NULL if there is none. */
const IntegerOperator *integer_operator_find(const char *name);

/* The hazards that these operands meet, as a mask. Operands and results are bit patterns. */
unsigned integer_hazards(const IntegerOperator *op, Dtype type, const uint64_t *operands);

/* The result, wrapped to the type, with shift counts taken modulo the width. Returns false where
 * there is none at all: for a zero divisor, and for a bit field outside its word. */
bool integer_result(const IntegerOperator *op, Dtype type, const uint64_t *operands,
                    uint64_t *result);
