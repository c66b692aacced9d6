#include "base/value_text.h"
#include "harness/commands/call_kinds.h"

#include <inttypes.h>

/* A name without a suite belongs to the first of these that has it for the call's type. */
static const CallKind *const kinds[] = {
    &call_kind_integer, &call_kind_math,  &call_kind_conversion, &call_kind_limits,
    &call_kind_atomic,  &call_kind_texel, &call_kind_reduce,
};

static bool holds(GPtrArray *names, const char *name)
{
    return g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL);
}

static GPtrArray *names_of(const CallKind *kind)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    kind->add_names(names);
    return names;
}

/* The part of --op that names one of the kind's operations, or NULL. */
static const char *name_within(const CallKind *kind, const char *op)
{
    g_autofree char *prefix = g_strconcat(kind->suite, ".", NULL);
    const char *name = g_str_has_prefix(op, prefix) ? op + strlen(prefix) : op;
    g_autoptr(GPtrArray) names = names_of(kind);
    return holds(names, name) ? name : NULL;
}

static bool check_operation(const char *op, GError **error)
{
    g_autoptr(GPtrArray) offered = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        if (name_within(kinds[i], op))
            return true;
        g_autoptr(GPtrArray) names = names_of(kinds[i]);
        for (unsigned k = 0; k < names->len; k++) {
            g_autofree char *long_name = g_strjoin(".", kinds[i]->suite, names->pdata[k], NULL);
            const char *name = g_intern_string(kinds[i]->lists_suite ? long_name : names->pdata[k]);
            if (!holds(offered, name))
                g_ptr_array_add(offered, (char *)name);
        }
    }
    unsigned index;
    return !call_refuse(op, error) && option_choose("--op", op, offered, &index, error);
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

static bool choose_kind(Call *call, GError **error)
{
    unsigned taken = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        call->kind = kinds[i];
        call->name = name_within(call->kind, call->op_text);
        /* This variant asks for the math function where there is an integer operator too. */
        bool is_widened = call->kind == &call_kind_integer &&
                          g_strcmp0(call->variant_text, "tof32") == 0 &&
                          name_within(&call_kind_math, call->op_text);
        if (call->name && !is_widened)
            taken |= call->kind->types(call->name);
        if (dtype_in(call->type, taken))
            return true;
    }
    g_autoptr(GString) types = g_string_new(NULL);
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        if (dtype_in(type, taken))
            g_string_append_printf(types, "%s%s", types->len ? ", " : "", dtypes[type].name);
    }
    return usage_error(error, "--dtype: %s is for %s, not for %s", call->op_text, types->str,
                       call->type_text);
}

bool call_read_variant(const Call *call, const char *const *names, unsigned *index, GError **error)
{
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    for (; *names; names++)
        g_ptr_array_add(choices, (char *)*names);
    *index = 0;
    if (call->variant_text && !choices->len)
        return usage_error(error, "--variant: %s on %s has no variant '%s'", call->op_text,
                           call->type_text, call->variant_text);
    return !call->variant_text ||
           option_choose("--variant", call->variant_text, choices, index, error);
}

bool call_read_value(const char *option, Dtype type, const char *text, uint64_t *bits,
                     GError **error)
{
    if (value_parse(type, text, bits, dtype_is_float(type) ? error : NULL))
        return true;
    if (dtype_is_float(type)) {
        g_prefix_error(error, "%s: ", option);
        return false;
    }
    g_autofree char *lowest = value_format(type, dtype_limit(type, LIMIT_LOWEST));
    g_autofree char *highest = value_format(type, dtype_limit(type, LIMIT_MAX));
    return usage_error(error,
                       "%s: '%s' is not a value that %s can hold (write a whole number from %s to "
                       "%s, in decimal or hex, or a bit pattern up to bits:0x%" PRIx64 ")",
                       option, text, dtypes[type].name, lowest, highest,
                       type == DTYPE_BOOL ? 1 : dtype_mask(type));
}

GStrv call_split_operands(const Call *call, unsigned arity, GError **error)
{
    if (!call->inputs_text) {
        usage_error(error, "this command needs --in A[,B...]");
        return NULL;
    }
    g_auto(GStrv) texts = g_strsplit(call->inputs_text, ",", -1);
    if (g_strv_length(texts) != arity) {
        usage_error(error, "--in: %s takes %u %s, but got %u", call->op_text, arity,
                    arity == 1 ? "operand" : "operands, separated by commas", g_strv_length(texts));
        return NULL;
    }
    for (char **text = texts; *text; text++)
        g_strstrip(*text);
    return g_steal_pointer(&texts);
}

bool call_read_operands(Call *call, Dtype type, unsigned arity, GError **error)
{
    g_auto(GStrv) texts = call_split_operands(call, arity, error);
    for (unsigned i = 0; texts && i < arity; i++) {
        if (!call_read_value("--in", type, texts[i], &call->operands[i], error))
            return false;
    }
    call->operand_count = arity;
    return texts != NULL;
}

bool call_read(Call *call, const GOptionEntry *entries, GError **error)
{
    /* An operation that cannot be taken is worth saying before what else is missing. */
    if (call->op_text && !check_operation(call->op_text, error))
        return false;
    for (const GOptionEntry *entry = entries; entry->long_name; entry++) {
        bool is_optional =
            entry->arg_data == &call->variant_text || entry->arg_data == &call->inputs_text;
        if (!*(char **)entry->arg_data && !is_optional)
            return usage_error(error, "this command needs --%s %s", entry->long_name,
                               entry->arg_description);
    }
    if (!read_type(call, error) || !choose_kind(call, error))
        return false;
    call->result_type = call->type;
    return call->kind->read(call, error);
}

Explanation call_explain(const Call *call, const Contract *contract, uint64_t got)
{
    return call->kind->explain(call, contract, got);
}

void call_clear(Call *call)
{
    g_free(call->op_text);
    g_free(call->type_text);
    g_free(call->inputs_text);
    g_free(call->variant_text);
    g_free(call->case_name);
}
