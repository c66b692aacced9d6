/* Compilers that get integers wrong. */
#include "harness/selftest/rewrite.h"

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

static bool keep_low_word(Binding *binding)
{
    uint64_t whole = binding->bits;
    binding->bits = (uint64_t)dtype_extend(DTYPE_I32, whole & UINT32_MAX);
    return binding->bits != whole;
}

static bool make_unsigned(Binding *binding)
{
    binding->type = DTYPE_U8;
    return true;
}

/* clang-format off */
const Fault integer_faults[] = {
    { "remainder-unsigned", KIND_RANGE, "-1 % 768 is 255",
      "^integer\\.rem\\.i32\\.negative", BUILTIN("rem", I32),
      .with = "(b) > 0 ? $T($U(a) % $U(b)) : $F(a, b)" },
    { "division-by-shift", KIND_RANGE, "division by a power of two rounds down",
      "^integer\\.div\\.i32", BUILTIN("div", I32),
      .with = "(b) > 0 && ((b) & ((b) - 1)) == 0 ? $F((a) & -(b), b) : $F(a, b)" },
    { "rotate-past-width", KIND_RANGE, "a rotate by more than the width gives 0",
      "^integer\\.rotate\\.u(32|64)\\.wrapping", BUILTIN("rotate", U32 | U64),
      .with = "(b) > $T($W) ? $T(0) : $F(a, b)" },
    { "shift-by-last-place", KIND_RANGE, "a signed shift by 63 brings in zeros",
      "^integer\\.shr\\.i64", BUILTIN("shr", I64),
      .with = "(b) == $T(63) ? $T($U(a) >> 63) : $F(a, b)" },
    { "clz-of-zero", KIND_RANGE, "clz(0) is 31",
      "^integer\\.clz\\.u32", BUILTIN("clz", U32), .with = "$F((a) | 1u)" },
    { "max-unsigned", KIND_RANGE, "max compares signed values as unsigned ones",
      "^slice\\.max\\.i", BUILTIN("max", TYPES_SIGNED), .with = "$U(a) > $U(b) ? a : b" },
    { "clamp-by-difference", KIND_RANGE, "clamp compares by a subtraction, which wraps",
      "^limits\\.clamp\\.i32", BUILTIN("clamp", I32),
      .with = "$sub(a, b) < 0 ? b : $sub(c, a) < 0 ? c : a" },

    { "negation-moved-into-division", KIND_REWRITES, "unsigned -(t / 4) becomes -t / 4",
      "^integer\\.\\w+\\.u32.*\\.literals$",
      .pattern = "(v\\d+) = OP_div\\((v\\d+), (v\\d+)\\); T (v\\d+) = OP_neg\\(\\1\\)",
      .with = "\\1 = OP_neg(\\2); T \\4 = OP_div(\\1, \\3)" },
    { "shifts-cancelled", KIND_REWRITES, "(x << n) >> n becomes x",
      "^integer\\.\\w+\\.u32.*\\.literals$",
      .pattern = "(v\\d+) = (LITERAL_\\w+); T (v\\d+) = OP_shl\\((v\\d+), \\1\\); "
                 "T (v\\d+) = \\2; T (v\\d+) = \\KOP_shr\\(\\3, \\5\\)",
      .with = "\\4" },
    { "literal-shifted-as-signed", KIND_REWRITES, "the u64 literal 2^63, shifted by 63, is all ones",
      "^integer\\.(shr|idioms)\\.u64\\.literals$",
      .pattern = "(v\\d+) = LITERAL_8000000000000000; T (v\\d+) = LITERAL_\\w+; "
                 "T v\\d+ = \\KOP_shr\\(\\1, \\2\\)",
      .with = "CAST(T, CAST(i64, \\1) >> \\2)" },
    { "literal-cut-to-32-bits", KIND_REWRITES, "64-bit literals pass through an int",
      "^limits\\.\\w+\\.[iu]64\\.literal", BINDING(BIND_LITERAL, I64 | U64),
      .alter_binding = keep_low_word },
    { "constant-cut-to-32-bits", KIND_REWRITES, "64-bit specialization constants pass through an int",
      "^integer\\.\\w+\\.u64\\.specialized", BINDING(BIND_SPECIALIZED, U64),
      .alter_binding = keep_low_word },
    { "unoptimized-byte-division", KIND_REWRITES, "with the optimiser off, i8 is divided as u8",
      "^integer\\.div\\.i8\\..*unoptimized", .fits = is_unoptimized,
      BUILTIN("div", DTYPE_BIT(DTYPE_I8)), .with = "$T($U(a) / $U(b))" },

    { "char-is-unsigned", KIND_NARROW, "i8 is unsigned, as plain char is on Arm",
      "^bitpack\\.load\\.i8", BINDING(BIND_TYPE, DTYPE_BIT(DTYPE_I8)),
      .alter_binding = make_unsigned },
    { "one-bit-field-unsigned", KIND_NARROW, "a signed field of one bit is not extended",
      "^bitpack\\.extract\\.i32", BUILTIN("bitfield_extract", I32),
      .with = "(c) == 1u ? $F(a, b, c) & 1 : $F(a, b, c)" },
    { "nibble-clears-byte", KIND_NARROW, "clearing the low int4 of a byte clears the high one too",
      "^bitpack\\.store\\.u(8|32)\\.array4\\.viamasks", BUILTIN("atomic_and", U32),
      .with = "$F(a, (b) & (((b) << 4u) | 0x0f0f0f0fu))" },
    { 0 },
};
/* clang-format on */
