#include "kernel/parse/number.h"

#include <errno.h>

typedef struct {
    const char *text;
    Dtype dtype;
} Suffix;

static const Suffix float_suffixes[] = {
    { "", DTYPE_F32 },  { "f", DTYPE_F32 },  { "lf", DTYPE_F64 },
    { "h", DTYPE_F16 }, { "hf", DTYPE_F16 }, { NULL },
};

static const Suffix integer_suffixes[] = {
    { "", DTYPE_I32 },   { "u", DTYPE_U32 },  { "l", DTYPE_I64 },   { "ll", DTYPE_I64 },
    { "ul", DTYPE_U64 }, { "lu", DTYPE_U64 }, { "ull", DTYPE_U64 }, { NULL },
};

/* An integer that is too large for its suffix gets the first later type that holds it. */
static Dtype holding_type(Dtype dtype, uint64_t value)
{
    if (dtype == DTYPE_I32 && value > INT32_MAX)
        dtype = value > UINT32_MAX ? DTYPE_I64 : DTYPE_U32;
    return value > dtype_limit(dtype, LIMIT_MAX) ? DTYPE_U64 : dtype;
}

Expr *parse_number(TreeBuilder *builder, const char *text, bool in_directive)
{
    bool is_float = strpbrk(text, g_ascii_tolower(text[1]) == 'x' ? ".pP" : ".eE");
    char *end;
    errno = 0;
    double real = is_float ? g_ascii_strtod(text, &end) : 0;
    uint64_t whole = is_float ? 0 : g_ascii_strtoull(text, &end, 0);
    if (!is_float && errno == ERANGE)
        return build_error(builder, "%.80s does not fit in 64 bits", text);
    const Suffix *suffix = is_float ? float_suffixes : integer_suffixes;
    while (suffix->text && g_ascii_strcasecmp(suffix->text, end) != 0)
        suffix++;
    if (!suffix->text)
        return build_error(builder, "'%.80s' is not a number", text);

    Dtype dtype = suffix->dtype;
    if (in_directive && !is_float)
        dtype = dtype_in(dtype, TYPES_SIGNED) ? DTYPE_I64 : DTYPE_U64;
    Expr *expr = is_float
                     ? build_literal(builder, dtype, dtype_encode(dtype, real, ROUND_NEAREST_EVEN))
                     : build_literal(builder, holding_type(dtype, whole), whole);
    size_t length = (size_t)(end - text);
    expr->literal.digits = memcpy(tree_allocate(builder->tree, length + 1), text, length);
    expr->literal.is_bare = !*end && dtype_width(expr->type.dtype) == 32;
    return expr;
}
