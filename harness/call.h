/* One call of an operator or a conversion, as `judge` and `eval` take it from the command line. */
#pragma once

#include "harness/options.h"
#include "references/conversion.h"

#define CALL_VALUES_HELP                                                                           \
    "Values are decimal, C hex floats, inf, nan, -0, or raw as bits:0x3f800000.\n"                 \
    "OP is a math operator, or toTYPE for a conversion from --dtype. Math on an integer type\n"    \
    "widens it to f32. VARIANT is as at the end of a case's name: viaf32 or fast for math, and\n"  \
    "rte, rtz, rtp or rtn, then .sat or .storage, for a conversion.\n\n"

typedef enum { CALL_PLAIN, CALL_VIA_F32, CALL_INTEGERS, CALL_FAST, CALL_CONVERSION } CallKind;

typedef struct {
    char *op_text, *type_text, *inputs_text, *variant_text;
    CallKind kind;
    const Operator *op; /* NULL in a conversion */
    Conversion conversion;
    Dtype type;
    uint64_t operands[MAX_OPERANDS]; /* integers that are widened are already f32 here */
} Call;

/* clang-format off */
#define CALL_OPTIONS(call) \
    { "op", 0, 0, G_OPTION_ARG_FILENAME, &(call).op_text, "The operator, such as sin or tof16", "OP" }, \
    { "dtype", 0, 0, G_OPTION_ARG_FILENAME, &(call).type_text, "Its type, such as f32", "TYPE" }, \
    { "variant", 0, 0, G_OPTION_ARG_FILENAME, &(call).variant_text, "Its form, such as fast or rtz.sat", "VARIANT" }, \
    { "in", 0, 0, G_OPTION_ARG_FILENAME, &(call).inputs_text, "Its operands", "A[,B[,C]]" }
/* clang-format on */

/* Checks that every one of `entries` but --variant was given, and reads the call's texts. */
bool call_read(Call *call, const GOptionEntry *entries, GError **error);
Dtype call_result_type(const Call *call);
/* The scalar case that makes this call, though not every call has one. */
char *call_case_name(const Call *call);
void call_clear(Call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Call, call_clear)
