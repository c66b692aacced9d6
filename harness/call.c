#include "harness/call.h"

#include "references/value_text.h"

static const struct {
    const char *name;
    unsigned types;
    const char *types_text;
} variants[] = {
    [CALL_PLAIN] = { "", TYPES_FLOAT },
    [CALL_VIA_F32] = { "viaf32", TYPES_F16 | TYPES_BF16 | TYPES_FP8,
                       "f16, bf16 and the fp8 types" },
    [CALL_INTEGERS] = { "tof32", TYPES_INTEGER | DTYPE_BIT(DTYPE_BOOL),
                        "bool and the integer types" },
    [CALL_FAST] = { "fast", TYPES_F32, "f32" },
};

static bool read_operator(Call *call, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < operator_count; i++)
        g_ptr_array_add(names, g_strdup(operators[i].name));
    for (Dtype type = 0; type < DTYPE_COUNT; type++)
        g_ptr_array_add(names, g_strconcat("to", dtypes[type].name, NULL));
    unsigned index;
    if (!option_choose("--op", call->op_text, names, &index, error))
        return false;
    if (index < operator_count)
        call->op = &operators[index];
    else
        call->conversion.to = index - operator_count;
    return true;
}

static bool read_type(Call *call, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (Dtype type = 0; type < DTYPE_COUNT; type++)
        g_ptr_array_add(names, (char *)dtypes[type].name);
    unsigned index;
    return option_choose("--dtype", call->type_text, names, &index, error) &&
           dtype_from_name(call->type_text, &call->type);
}

static bool read_math_variant(Call *call, GError **error)
{
    call->kind = dtype_is_float(call->type) ? CALL_PLAIN : CALL_INTEGERS;
    if (!call->variant_text)
        return true;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = CALL_PLAIN + 1; i < G_N_ELEMENTS(variants); i++)
        g_ptr_array_add(names, (char *)variants[i].name);
    unsigned index;
    if (!option_choose("--variant", call->variant_text, names, &index, error))
        return false;
    call->kind = CALL_PLAIN + 1 + index;
    return dtype_in(call->type, variants[call->kind].types) ||
           usage_error(error, "--variant: %s is for %s, not for %s", call->variant_text,
                       variants[call->kind].types_text, call->type_text);
}

static bool read_conversion_variant(Call *call, GError **error)
{
    call->kind = CALL_CONVERSION;
    Conversion plain = { call->type, call->conversion.to, ROUND_EITHER };
    call->conversion = plain;
    if (!call->variant_text)
        return true;

    /* Only f16 has functions for storage alone. */
    bool is_stored = plain.to == DTYPE_F16 ? dtype_in(plain.from, TYPES_F32 | TYPES_F64)
                                           : plain.from == DTYPE_F16 && plain.to == DTYPE_F32;
    g_autofree char *stem = conversion_name(&plain);
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    Conversion forms[3 * (ROUND_EITHER + 1)];
    for (unsigned ending = 0; ending < 2U + is_stored; ending++) {
        for (Rounding rounding = 0; rounding < ROUND_EITHER + (ending > 0); rounding++) {
            forms[names->len] =
                (Conversion){ plain.from, plain.to, rounding, ending == 1, ending == 2 };
            g_autofree char *name = conversion_name(&forms[names->len]);
            g_ptr_array_add(names, g_strdup(name + strlen(stem) + 1));
        }
    }
    unsigned index;
    if (!option_choose("--variant", call->variant_text, names, &index, error))
        return false;
    call->conversion = forms[index];
    return true;
}

/* How such an integer would be rounded is a conversion's business. */
static bool widen(Dtype type, const char *text, uint64_t *bits, GError **error)
{
    uint64_t down, up;
    conversion_exact(&(Conversion){ type, DTYPE_F32, ROUND_DOWN }, *bits, &down);
    conversion_exact(&(Conversion){ type, DTYPE_F32, ROUND_UP }, *bits, &up);
    *bits = down;
    return down == up ||
           usage_error(error, "f32 does not hold %s exactly; --op tof32 shows how it is rounded",
                       text);
}

static bool read_operands(Call *call, GError **error)
{
    const Operator *op = call->op;
    unsigned arity = op ? operator_arity(op) : 1;
    g_auto(GStrv) texts = g_strsplit(call->inputs_text, ",", -1);
    if (g_strv_length(texts) != arity)
        return usage_error(error, "--in: %s takes %u, separated by commas, but got %u",
                           call->op_text, arity, g_strv_length(texts));
    for (unsigned i = 0; texts[i]; i++) {
        const char *text = g_strstrip(texts[i]);
        Dtype type = op ? operator_operand_type(op, call->type, i) : call->type;
        bool is_widened = op && call->kind == CALL_INTEGERS &&
                          operator_operand_type(op, DTYPE_F32, i) == DTYPE_F32;
        if (!value_parse(type, text, &call->operands[i], error) ||
            (is_widened && !widen(type, text, &call->operands[i], error))) {
            g_prefix_error(error, "--in: ");
            return false;
        }
    }
    return true;
}

bool call_read(Call *call, const GOptionEntry *entries, GError **error)
{
    for (const GOptionEntry *entry = entries; entry->long_name; entry++) {
        if (!*(char **)entry->arg_data && entry->arg_data != &call->variant_text)
            return usage_error(error, "this command needs --%s %s", entry->long_name,
                               entry->arg_description);
    }
    return read_operator(call, error) && read_type(call, error) &&
           (call->op ? read_math_variant : read_conversion_variant)(call, error) &&
           read_operands(call, error);
}

Dtype call_result_type(const Call *call)
{
    if (call->kind == CALL_CONVERSION)
        return call->conversion.to;
    return operator_result_type(call->op, call->kind == CALL_INTEGERS ? DTYPE_F32 : call->type);
}

char *call_case_name(const Call *call)
{
    if (call->kind != CALL_CONVERSION)
        return g_strconcat("math.", call->op->name, ".", dtypes[call->type].name, ".v1",
                           call->kind == CALL_PLAIN ? "" : ".", variants[call->kind].name, NULL);
    g_autofree char *name = conversion_name(&call->conversion);
    return g_strconcat("convert.", name, NULL);
}

void call_clear(Call *call)
{
    g_free(call->op_text);
    g_free(call->type_text);
    g_free(call->inputs_text);
    g_free(call->variant_text);
}
