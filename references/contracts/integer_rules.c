#include "references/contracts/integer_rules.h"

#include "references/judge/explain_exact.h"

typedef struct {
    const char *operators; /* names, separated by spaces */
    const char *clause;
} OperatorClause;

typedef struct {
    Hazard hazard;
    const char *clause;
} HazardClause;

typedef struct {
    const char *contracts;     /* names, separated by spaces */
    const char *promoted;      /* the operators that compute 8- and 16-bit scalars as int */
    OperatorClause absent;     /* the operators that the API does not have */
    OperatorClause defined[5]; /* ends with the row for all other operators, which has no names */
    HazardClause undefined[8]; /* ends with an empty row */
} IntegerRules;

static const IntegerRules all_rules[] = {
    { "opencl opencl-embedded",
      .promoted = "add sub mul neg shl shr",
      .absent = { "" },
      .defined = {
          { "add sub mul div rem neg not and or xor", "OpenCL C, Operators" },
          { "shl shr", "OpenCL C, Shift Operators" },
          { "bit_reverse bitfield_extract bitfield_insert", "OpenCL C, Extended Bit Operations" },
          { "copy", "OpenCL C, Built-in Scalar Data Types" },
          { NULL, "OpenCL C, Integer Functions" },
      },
      .undefined = {
          { HAZARD_ZERO_DIVISOR,
            "OpenCL C, Arithmetic Operators: a zero divisor gives an unspecified value" },
          { HAZARD_QUOTIENT_OVERFLOW,
            "OpenCL C, Arithmetic Operators: a quotient out of range gives an unspecified value" },
          { HAZARD_SIGNED_OVERFLOW,
            "C99 6.5, on which OpenCL C is based: overflow in signed arithmetic is undefined" },
          { HAZARD_FIELD_OUTSIDE,
            "OpenCL C, Extended Bit Operations: a field that leaves its word is undefined" },
          { HAZARD_REVERSED_RANGE,
            "OpenCL C, Integer Functions: clamp is undefined if its limits are reversed" },
      } },
    /* The most lenient device lacks maintenance8, which defines negative remainders. */
    { "vulkan",
      .promoted = "",
      .absent = { "abs_diff rotate add_sat sub_sat hadd rhadd",
                  "Vulkan's SPIR-V has no instruction for this operator" },
      .defined = {
          { "add sub mul div rem neg mul_hi", "SPIR-V, Arithmetic Instructions" },
          { "abs min max clamp clz ctz", "SPIR-V, the extended instructions of GLSL.std.450" },
          { "copy", "SPIR-V, OpTypeInt" },
          { NULL, "SPIR-V, Bit Instructions" },
      },
      .undefined = {
          { HAZARD_ZERO_DIVISOR, "SPIR-V, Arithmetic Instructions: a zero divisor is undefined" },
          { HAZARD_QUOTIENT_OVERFLOW,
            "SPIR-V, OpSDiv and OpSRem: dividing the lowest value by -1 is undefined" },
          { HAZARD_NEGATIVE_REMAINDER,
            "Vulkan, Precision of Individual Operations: without maintenance8, OpSRem is "
            "undefined for a negative operand" },
          { HAZARD_LONG_SHIFT,
            "SPIR-V, Bit Instructions: a shift by the width or more is undefined" },
          { HAZARD_FIELD_OUTSIDE,
            "SPIR-V, Bit Instructions: a field that leaves its word is undefined" },
          { HAZARD_REVERSED_RANGE,
            "GLSL.std.450, SClamp and UClamp: the result is undefined if the limits are reversed" },
      } },
    /* Both compile C++17 or older by default. Their clamp is min(max(x, low), high). */
    { "cuda hip",
      .promoted = "add sub mul div rem neg abs shl shr",
      .absent = { "abs_diff add_sat sub_sat bitfield_extract bitfield_insert",
                  "gpuconform calls no function for this operator in CUDA or HIP" },
      .defined = {
          { "add sub mul div rem neg not and or xor shl shr", "C++17, Expressions [expr]" },
          { "copy", "C++17, Fundamental types [basic.fundamental]" },
          { NULL, "CUDA Math API, Integer Mathematical Functions and Integer Intrinsics, which "
                  "HIP follows" },
      },
      .undefined = {
          { HAZARD_ZERO_DIVISOR, "C++17 [expr.mul]: a zero divisor is undefined" },
          { HAZARD_QUOTIENT_OVERFLOW,
            "C++17 [expr.mul]: / and % are undefined if the quotient is out of range" },
          { HAZARD_SIGNED_OVERFLOW, "C++17 [expr]: overflow in signed arithmetic is undefined" },
          { HAZARD_ABS_OF_LOWEST,
            "CUDA Math API, Integer Mathematical Functions: abs of the lowest value is undefined" },
          { HAZARD_LONG_SHIFT,
            "C++17 [expr.shift]: a count that is negative, or the width or more, is undefined" },
          { HAZARD_SHIFT_OVERFLOW,
            "C++17 [expr.shift]: a signed left shift is undefined if the value is negative or "
            "loses bits" },
      } },
};

static const char *defining_clause(const IntegerRules *rules, const Operation *op)
{
    const OperatorClause *row = rules->defined;
    while (row->operators && !contract_lists(row->operators, op->name))
        row++;
    return row->clause;
}

static IntegerPromise promise_of(const IntegerRules *rules, const Operation *op, Dtype type,
                                 const uint64_t *operands)
{
    bool is_promoted = dtype_width(type) < 32 && contract_lists(rules->promoted, op->name);
    Dtype computed = is_promoted ? DTYPE_I32 : type;
    uint64_t x[MAX_ARITY] = { 0 };
    for (unsigned k = 0; k < op->arity; k++)
        x[k] = (uint64_t)dtype_extend(type, operands[k]) & dtype_mask(computed);

    unsigned hazards = operation_hazards(op, computed, x);
    for (const HazardClause *row = rules->undefined; row->hazard; row++) {
        if (hazards & row->hazard)
            return (IntegerPromise){ .clause = row->clause };
    }
    IntegerPromise promise = { .clause = defining_clause(rules, op) };
    promise.is_defined = operation_evaluate(op, computed, x, &promise.result);
    promise.result &= dtype_mask(type);
    return promise;
}

IntegerPromise integer_promise(const Contract *contract, const Operation *op, Dtype type,
                               const uint64_t *operands)
{
    const IntegerRules *end = all_rules + G_N_ELEMENTS(all_rules);
    for (const IntegerRules *rules = all_rules; rules < end; rules++) {
        if (!contract_lists(rules->contracts, contract->name))
            continue;
        return contract_lists(rules->absent.operators, op->name)
                   ? (IntegerPromise){ .clause = rules->absent.clause }
                   : promise_of(rules, op, type, operands);
    }

    g_assert(contract == &contract_portable);
    IntegerPromise promise = { 0 };
    for (const IntegerRules *rules = all_rules; rules < end; rules++) {
        promise = promise_of(rules, op, type, operands);
        if (!promise.is_defined)
            return promise;
    }
    promise.clause = "portable: the result on which all the APIs that have the operator agree";
    return promise;
}

Explanation explain_integer(const Contract *contract, const Operation *op, Dtype type,
                            const uint64_t *operands, uint64_t got)
{
    IntegerPromise promise = integer_promise(contract, op, type, operands);
    return explain_exact(explain_call(op->name, type, operands, op->arity), type,
                         promise.is_defined ? &promise.result : NULL, got, promise.clause);
}
