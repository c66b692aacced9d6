/* Calls of the math functions. */
#include "harness/commands/call_kinds.h"
#include "references/judge/narrowing.h"

static const struct {
    const char *name;
    unsigned types;
    const char *types_text;
} forms[] = {
    [MATH_PLAIN] = { "", TYPES_FLOAT },
    [MATH_VIA_F32] = { "viaf32", TYPES_FLOAT & ~(TYPES_F32 | TYPES_F64),
                       "f16, bf16 and the fp8 types" },
    [MATH_WIDENED] = { "tof32", TYPES_INTEGER | DTYPE_BIT(DTYPE_BOOL),
                       "bool and the integer types" },
    [MATH_FAST] = { "fast", TYPES_F32, "f32" },
};

static void add_names(GPtrArray *names)
{
    for (const Operation *op = operations; op < operations + OPERATION_COUNT; op++) {
        if (operation_is_math(op))
            g_ptr_array_add(names, g_strdup(op->name));
    }
}

static unsigned types_of(G_GNUC_UNUSED const Call *call)
{
    return TYPES_ANY;
}

static bool read_form(Call *call, GError **error)
{
    call->form = dtype_is_float(call->type) ? MATH_PLAIN : MATH_WIDENED;
    if (!call->variant_text)
        return true;
    const char *names[G_N_ELEMENTS(forms)] = { 0 };
    for (size_t i = MATH_PLAIN + 1; i < G_N_ELEMENTS(forms); i++)
        names[i - 1] = forms[i].name;
    unsigned index;
    if (!call_read_variant(call, names, &index, error))
        return false;
    call->form = MATH_PLAIN + 1 + index;
    return dtype_in(call->type, forms[call->form].types) ||
           usage_error(error, "--variant: %s is for %s, not for %s", call->variant_text,
                       forms[call->form].types_text, call->type_text);
}

/* An integer that f32 cannot hold is refused, because its rounding is judged as a conversion. */
static bool widen(Dtype type, const char *text, uint64_t *bits, GError **error)
{
    uint64_t down, up;
    conversion_exact(&(Conversion){ type, DTYPE_F32, ROUND_DOWN }, *bits, &down);
    conversion_exact(&(Conversion){ type, DTYPE_F32, ROUND_UP }, *bits, &up);
    *bits = down;
    return down == up ||
           usage_error(error,
                       "--in: f32 does not hold %s exactly; --op tof32 shows how it is rounded",
                       text);
}

static bool read_operands(Call *call, GError **error)
{
    const Operation *op = call->op;
    call->operand_count = op->arity;
    g_auto(GStrv) texts = call_split_operands(call, op->arity, error);
    for (unsigned i = 0; texts && texts[i]; i++) {
        Dtype type = operation_operand_type(op, call->type, i);
        bool is_widened =
            call->form == MATH_WIDENED && operation_operand_type(op, DTYPE_F32, i) == DTYPE_F32;
        if (!call_read_value("--in", type, texts[i], &call->operands[i], error) ||
            (is_widened && !widen(type, texts[i], &call->operands[i], error)))
            return false;
    }
    return texts != NULL;
}

static Dtype computed_type(const Call *call)
{
    return call->form == MATH_VIA_F32 || call->form == MATH_WIDENED ? DTYPE_F32 : call->type;
}

static bool read_call(Call *call, GError **error)
{
    call->op = operation_find(call->name);
    if (!read_form(call, error))
        return false;
    call->result_type =
        operation_result_type(call->op, call->form == MATH_WIDENED ? DTYPE_F32 : call->type);
    call->float_types = DTYPE_BIT(computed_type(call));
    call->case_name = g_strdup_printf("math.%s.%s.v1%s%s", call->name, call->type_text,
                                      call->form == MATH_PLAIN ? "" : ".", forms[call->form].name);
    return read_operands(call, error);
}

static Explanation explain_result(const Call *call, const Contract *contract, uint64_t got)
{
    Dtype computed = computed_type(call);
    Judge native, narrowed;
    judge_init(&native, contract, call->op, computed, contract->most_lenient(computed), 1);
    if (call->form != MATH_VIA_F32)
        return explain(&native, call->operands, got);
    narrowing_init(&narrowed, &native, call->type);
    return explain(&narrowed, call->operands, got);
}

const CallKind call_kind_math = { "math", false, add_names, types_of, read_call, explain_result };
