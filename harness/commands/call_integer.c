/* Calls of the integer operators. */
#include "harness/commands/call_kinds.h"
#include "references/contracts/integer_rules.h"
#include "suites/integer/operations.h"

static void add_names(GPtrArray *names)
{
    for (const TestedOperation *tested = tested_operations; tested->op; tested++)
        g_ptr_array_add(names, g_strdup(tested->op->name));
    /* The limits suite tests this one. */
    g_ptr_array_add(names, g_strdup("clamp"));
}

static unsigned types_of(const Call *call)
{
    const TestedOperation *tested = tested_operation_find(operation_find(call->name));
    return TYPES_INTEGER & ~(tested ? tested->except : 0);
}

static bool read_call(Call *call, GError **error)
{
    if (call->variant_text)
        return usage_error(error,
                           "--variant: the integer operator %s needs none; it takes any operands, "
                           "and the contract says which of them are defined",
                           call->name);
    call->op = operation_find(call->name);
    call->case_name =
        tested_operation_find(call->op)
            ? g_strjoin(".", "integer", call->name, call->type_text, "loads", NULL)
            : g_strjoin(".", "limits", call->name, call->type_text, "of_buffers", NULL);
    return call_read_operands(call, call->type, call->op->arity, error);
}

static Explanation explain_result(const Call *call, const Contract *contract, uint64_t got)
{
    return explain_integer(contract, call->op, call->type, call->operands, got);
}

const CallKind call_kind_integer = { "integer", false,     add_names,
                                     types_of,  read_call, explain_result };
