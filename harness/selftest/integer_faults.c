/* Compilers that get integers wrong. */
#include "harness/selftest/rewrite.h"
#include "kernel/walk.h"

enum {
    I32 = DTYPE_BIT(DTYPE_I32),
    I64 = DTYPE_BIT(DTYPE_I64),
    U32 = DTYPE_BIT(DTYPE_U32),
    U64 = DTYPE_BIT(DTYPE_U64),
};

static bool is_unoptimized(const Kernel *kernel)
{
    return kernel->features & FEATURE_BIT(FEATURE_UNOPTIMIZED);
}

static Expr *keep_low_word(TreeBuilder *builder G_GNUC_UNUSED, Expr *constant)
{
    uint64_t whole = constant->bits;
    constant->bits = (uint64_t)dtype_extend(DTYPE_I32, whole & UINT32_MAX);
    return constant->bits != whole ? constant : NULL;
}

static void follow_declaration(Stmt **link, void *data)
{
    const Expr **expr = data;
    const Stmt *stmt = *link;
    if ((*expr)->kind == EXPR_VARIABLE && (*expr)->variable == stmt->variable && stmt->expr)
        *expr = stmt->expr;
}

/* What an optimiser sees in an operand: a variable's initial value, or else the operand itself. */
static const Expr *operand_value(const TreeBuilder *builder, const Expr *expr, unsigned index)
{
    const Expr *value = expr->operands[index];
    walk_tree(builder->tree, &(TreeVisitor){ NULL, follow_declaration, &value });
    return value;
}

static bool calls(const Expr *expr, OperationId id)
{
    return expr->kind == EXPR_OPERATION && operation_id(expr->operation.op) == id;
}

static Expr *negate_dividend(TreeBuilder *builder, Expr *negation)
{
    const Expr *value = operand_value(builder, negation, 0);
    if (!calls(value, OP_DIV))
        return NULL;
    Expr *division = expr_copy(builder->tree, value);
    negation->operands[0] = division->operands[0];
    division->operands[0] = negation;
    return division;
}

static Expr *cancel_shifts(TreeBuilder *builder, Expr *right_shift)
{
    const Expr *left_shift = operand_value(builder, right_shift, 0);
    if (!calls(left_shift, OP_SHL))
        return NULL;
    const Expr *up = operand_value(builder, left_shift, 1);
    const Expr *down = operand_value(builder, right_shift, 1);
    bool cancel = up->kind == EXPR_LITERAL && down->kind == EXPR_LITERAL && up->bits == down->bits;
    return cancel ? expr_copy(builder->tree, left_shift->operands[0]) : NULL;
}

static Expr *shift_top_bit_as_signed(TreeBuilder *builder, Expr *shift)
{
    const Expr *value = operand_value(builder, shift, 0);
    if (value->kind != EXPR_LITERAL || value->bits != dtype_sign_bit(DTYPE_U64) ||
        operand_value(builder, shift, 1)->kind != EXPR_LITERAL)
        return NULL;
    Expr *as_signed = build_cast(builder, type_scalar(DTYPE_I64), shift->operands[0]);
    return build_cast(builder, shift->type,
                      build_binary(builder, BINARY_SHR, as_signed, shift->operands[1]));
}

/* clang-format off */
const Fault integer_faults[] = {
    { "remainder-unsigned", KIND_RANGE, "-1 % 768 is 255",
      "^integer\\.rem\\.i32\\.negative", CALL(OP_REM, I32),
      .with = "b > 0 ? T(U(a) % U(b)) : REAL(a, b)" },
    { "division-by-shift", KIND_RANGE, "division by a power of two rounds down",
      "^integer\\.div\\.i32", CALL(OP_DIV, I32),
      .with = "b > 0 && (b & (b - 1)) == 0 ? REAL(a & -b, b) : REAL(a, b)" },
    { "rotate-past-width", KIND_RANGE, "a rotate by more than the width gives 0",
      "^integer\\.rotate\\.u(32|64)\\.wrapping", CALL(OP_ROTATE, U32 | U64),
      .with = "b > T(BITS) ? T(0) : REAL(a, b)" },
    { "shift-by-last-place", KIND_RANGE, "a signed shift by 63 brings in zeros",
      "^integer\\.shr\\.i64", CALL(OP_SHR, I64),
      .with = "b == T(63) ? T(U(a) >> 63) : REAL(a, b)" },
    { "clz-of-zero", KIND_RANGE, "clz(0) is 31",
      "^integer\\.clz\\.u32", CALL(OP_CLZ, U32), .with = "REAL(a | 1u)" },
    { "max-unsigned", KIND_RANGE, "max compares signed values as unsigned ones",
      "^slice\\.max\\.i", CALL(OP_MAX, TYPES_SIGNED), .with = "U(a) > U(b) ? a : b" },
    { "clamp-by-difference", KIND_RANGE, "clamp compares by a subtraction, which wraps",
      "^limits\\.clamp\\.i32", CALL(OP_CLAMP, I32),
      .with = "sub(a, b) < 0 ? b : sub(c, a) < 0 ? c : a" },
    { "packed-bytes-unsigned", KIND_RANGE, "a signed dot product takes its bytes as unsigned",
      "^integer\\.dot_4x8packed\\.i32", CALL(OP_DOT_4X8PACKED, I32),
      .with = "T(dot_4x8packed(U(a), U(b)))" },
    { "accumulator-wraps", KIND_RANGE, "a dot product's accumulator wraps and does not saturate",
      "^integer\\.dot_acc_sat\\.i8",
      .target = { EXPR_OPERATION, DTYPE_BIT(DTYPE_I8), &operations[OP_DOT_ACC_SAT], .lanes = 4 },
      .with = "add(dot(a, b), c)" },

    { "negation-moved-into-division", KIND_REWRITES, "unsigned -(t / 4) becomes -t / 4",
      "^integer\\.\\w+\\.u32.*\\.literals$", CALL(OP_NEG, TYPES_UNSIGNED),
      .alter_expr = negate_dividend },
    { "shifts-cancelled", KIND_REWRITES, "(x << n) >> n becomes x",
      "^integer\\.\\w+\\.u32.*\\.literals$", CALL(OP_SHR, TYPES_INTEGER), .alter_expr = cancel_shifts },
    { "literal-shifted-as-signed", KIND_REWRITES, "the u64 literal 2^63, shifted by 63, is all ones",
      "^integer\\.(shr|idioms)\\.u64\\.literals$", CALL(OP_SHR, U64),
      .alter_expr = shift_top_bit_as_signed },
    { "literal-cut-to-32-bits", KIND_REWRITES, "64-bit literals pass through an int",
      "^limits\\.\\w+\\.[iu]64\\.literal", .target = { EXPR_LITERAL, I64 | U64 },
      .alter_expr = keep_low_word },
    { "constant-cut-to-32-bits", KIND_REWRITES, "64-bit specialization constants pass through an int",
      "^integer\\.\\w+\\.u64\\.specialized", .target = { EXPR_SPECIALIZED, U64 },
      .alter_expr = keep_low_word },
    { "unoptimized-byte-division", KIND_REWRITES, "with the optimiser off, i8 is divided as u8",
      "^integer\\.div\\.i8\\..*unoptimized", .fits = is_unoptimized,
      CALL(OP_DIV, DTYPE_BIT(DTYPE_I8)), .with = "T(U(a) / U(b))" },

    { "char-is-unsigned", KIND_NARROW, "i8 is unsigned, as plain char is on Arm",
      "^bitpack\\.load\\.i8", .target = { EXPR_CAST, .from = DTYPE_BIT(DTYPE_I8) },
      .with = "R(u8(a))" },
    { "one-bit-field-unsigned", KIND_NARROW, "a signed field of one bit is not extended",
      "^bitpack\\.extract\\.i32", CALL(OP_BITFIELD_EXTRACT, I32),
      .with = "c == 1 ? REAL(a, b, c) & 1 : REAL(a, b, c)" },
    { "nibble-clears-byte", KIND_NARROW, "clearing the low int4 of a byte clears the high one too",
      "^bitpack\\.store\\.u(8|32)\\.array4\\.viamasks", ATOMIC(OP_ATOMIC_AND, U32),
      .last_operand = "b & ((b << 4u) | 0x0f0f0f0fu)" },
    { 0 },
};
/* clang-format on */
