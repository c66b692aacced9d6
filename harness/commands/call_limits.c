/* The limits of a type, and the comparisons of the limits suite. A limit is judged as a copy of
 * its value. `max` is both: it is the limit where the call has no operands. */
#include "harness/commands/call_kinds.h"

static const char *const comparisons[] = { "min", "max", "clamp", NULL };

static void add_names(GPtrArray *names)
{
    for (Limit limit = 0; limit < LIMIT_COUNT; limit++)
        g_ptr_array_add(names, g_strdup(limit_names[limit]));
    for (const char *const *name = comparisons; *name; name++)
        g_ptr_array_add(names, g_strdup(*name));
}

/* LIMIT_COUNT if there is none. */
static Limit find_limit(const char *name)
{
    Limit limit = 0;
    while (limit < LIMIT_COUNT && strcmp(limit_names[limit], name) != 0)
        limit++;
    return limit;
}

static unsigned types_of(const char *name)
{
    Limit limit = find_limit(name);
    if (limit == LIMIT_COUNT)
        return TYPES_INTEGER | TYPES_ARITHMETIC_FLOAT;
    unsigned types = 0;
    for (Dtype type = 0; type < DTYPE_COUNT; type++)
        types |= dtype_has_limit(type, limit) ? DTYPE_BIT(type) : 0;
    return types;
}

static bool read_call(Call *call, GError **error)
{
    static const char *const routes[] = { "literal", "named", "argument", "buffer", NULL };
    static const char *const loaded[] = { "of_buffers", NULL };
    Limit limit = find_limit(call->name);
    bool compares =
        limit == LIMIT_COUNT || (call->inputs_text && g_strv_contains(comparisons, call->name));
    const char *const *variants = compares ? loaded : routes;
    unsigned index;
    if (!call_read_variant(call, variants, &index, error))
        return false;
    call->case_name = g_strjoin(".", "limits", call->name, call->type_text, variants[index], NULL);
    call->op = operation_find(compares ? call->name : "copy");
    call->integer = operation_find(call->op->name);
    call->float_types = DTYPE_BIT(call->type) & TYPES_FLOAT;
    if (compares)
        return call_read_operands(call, call->type, call->op->arity, error);
    call->operands[call->operand_count++] = dtype_limit(call->type, limit);
    return !call->inputs_text ||
           usage_error(error, "--in: %s is a constant, and takes no operands", call->op_text);
}

static Explanation explain_result(const Call *call, const Contract *contract, uint64_t got)
{
    const CallKind *kind = dtype_is_float(call->type) ? &call_kind_math : &call_kind_integer;
    return kind->explain(call, contract, got);
}

const CallKind call_kind_limits = {
    "limits", true, add_names, types_of, read_call, explain_result
};
