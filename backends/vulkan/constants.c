/* Sets a module's specialisation constants, each in the type that the module gives it. */
#include "backends/vulkan/module_checks.h"

static Instruction next_id(const Module *module, Instruction after)
{
    return module_find(module, after, SpvOpDecorate, ANY_OPERAND, SpvDecorationSpecId);
}

/* Returns the decoration of a constant that has this name or this id, or NULL. */
static Instruction find_constant(const Module *module, const char *key)
{
    guint64 id;
    bool is_id = g_ascii_string_to_unsigned(key, 10, 0, UINT32_MAX, &id, NULL);
    Instruction at = NULL;
    while ((at = next_id(module, at))) {
        if (is_id ? at[3] == id : *key && strcmp(module_name(module, at[1]), key) == 0)
            break;
    }
    return at;
}

static bool refuse_unknown(const Module *module, const char *key, GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (Instruction at = NULL; (at = next_id(module, at));) {
        const char *name = module_name(module, at[1]);
        g_string_append_printf(known, *name ? "%s%u (%s)" : "%s%u", known->len ? ", " : "", at[3],
                               name);
    }
    return backend_mismatch(error, "the shader has no specialization constant '%s'. %s%s", key,
                            known->len ? "Its ids are " : "It has none", known->str);
}

static const SpecConstant *planned(const PipelinePlan *plan, uint32_t id)
{
    for (unsigned i = 0; i < plan->constants->len; i++) {
        if (g_array_index(plan->constants, SpecConstant, i).id == id)
            return &g_array_index(plan->constants, SpecConstant, i);
    }
    return NULL;
}

/* Several constants may have one id, and all of them then get the same bytes. */
static bool set_constant(Module *module, uint32_t id, const Literal *value, bool is_raw,
                         PipelinePlan *plan, GError **error)
{
    for (Instruction at = NULL; (at = next_id(module, at));) {
        Instruction constant = module_definition(module, at[1]);
        if (at[3] != id || instruction_opcode(constant) < SpvOpSpecConstantTrue ||
            instruction_opcode(constant) > SpvOpSpecConstant)
            continue;
        Dtype type = module_dtype(module_type_of(module, at[1]));
        SpecConstant entry = { id, type == DTYPE_BOOL ? sizeof(VkBool32) : dtype_bytes(type),
                               type == DTYPE_BOOL ? value->bits != 0
                                                  : value->bits & dtype_mask(type) };
        g_autofree char *what = g_strdup_printf("the specialization constant '%s'", value->name);
        if (!is_raw && !vulkan_convert_number(value, type, what, &entry.bits, error))
            return false;
        const SpecConstant *earlier = planned(plan, id);
        if (earlier && (earlier->bytes != entry.bytes || earlier->bits != entry.bits))
            return backend_mismatch(error,
                                    "the specialization constant %u is set twice, or the shader "
                                    "gives it types in which the value has different bytes",
                                    id);
        if (!earlier)
            g_array_append_val(plan->constants, entry);
        module_specialize(module, constant, entry.bits);
    }
    return true;
}

/* A shader that gives one id to two constants relies on the application to make them equal. */
static bool check_defaults(const Module *module, const PipelinePlan *plan, GError **error)
{
    for (Instruction first = NULL; (first = next_id(module, first));) {
        for (Instruction second = first; (second = next_id(module, second));) {
            uint32_t a, b;
            if (first[3] == second[3] && !planned(plan, first[3]) &&
                module_constant(module, first[1], &a) && module_constant(module, second[1], &b) &&
                a != b)
                return backend_mismatch(error,
                                        "the specialization constant %u is not set, and its "
                                        "defaults differ: %u and %u. Set it, as in "
                                        "'constants: {%u: %u}'",
                                        first[3], a, b, first[3], MAX(a, b));
        }
    }
    return true;
}

static bool check_lengths(const Module *module, GError **error)
{
    for (Instruction at = NULL;
         (at = module_find(module, at, SpvOpTypeArray, ANY_OPERAND, ANY_OPERAND));) {
        uint32_t length;
        Instruction type = module_type_of(module, at[3]);
        if (module_constant(module, at[3], &length) && type[2] == 32 &&
            (!length || (type[3] && length > INT32_MAX)))
            return backend_mismatch(error,
                                    "with these specialization constants, an array has %d elements",
                                    (int32_t)length);
    }
    return true;
}

bool vulkan_specialize(const NativeSetup *setup, Module *module, PipelinePlan *plan, GError **error)
{
    for (unsigned i = 0; setup->constants && i < setup->constants->parts->len; i++) {
        const Literal *value = setup->constants->parts->pdata[i];
        Instruction found = find_constant(module, value->name);
        if (!found && !setup->has_raw_constants)
            return refuse_unknown(module, value->name, error);
        if (found && !set_constant(module, found[3], value, setup->has_raw_constants, plan, error))
            return false;
    }
    module_evaluate(module);
    return check_defaults(module, plan, error) && check_lengths(module, error);
}
