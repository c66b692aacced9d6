#include "backends/vulkan/module.h"

/* Some versions of this header define a global variable, which spirv.c then has too. */
#define kDefaultMaxIdBound module_default_max_id_bound
#include <spirv-tools/libspirv.h>

enum {
    HEADER_WORDS = 5,
    MODEL_COMPUTE = 5,
    CLASS_FUNCTION = 7,

    OP_I_ADD = 128,
    OP_I_SUB = 130,
    OP_I_MUL = 132,
    OP_U_DIV = 134,
    OP_S_DIV = 135,
    OP_SHIFT_RIGHT_LOGICAL = 194,
    OP_SHIFT_RIGHT_ARITHMETIC = 195,
    OP_SHIFT_LEFT_LOGICAL = 196,
};

typedef struct {
    Instruction user;
    uint32_t id;
} Reference;

typedef struct {
    Module *module;
    Instruction next;
    GHashTable *functions; /* a GArray of References, by the function's id */
    GArray *references;    /* of the function that is being read, or NULL */
} Parse;

static spv_result_t take_instruction(void *data, const spv_parsed_instruction_t *parsed)
{
    Parse *parse = data;
    Instruction instruction = parse->next;
    parse->next += parsed->num_words;
    if (parsed->result_id)
        g_hash_table_insert(parse->module->definitions, GUINT_TO_POINTER(parsed->result_id),
                            (void *)instruction);
    if (parsed->opcode == SPV_OP_FUNCTION) {
        parse->references = g_array_new(false, false, sizeof(Reference));
        g_hash_table_insert(parse->functions, GUINT_TO_POINTER(parsed->result_id),
                            parse->references);
    }
    for (unsigned i = 0; parse->references && i < parsed->num_operands; i++) {
        Reference reference = { instruction, instruction[parsed->operands[i].offset] };
        if (parsed->operands[i].type == SPV_OPERAND_TYPE_ID)
            g_array_append_val(parse->references, reference);
    }
    return SPV_SUCCESS;
}

static int compare_addresses(const void *a, const void *b)
{
    Instruction first = *(const Instruction *)a, second = *(const Instruction *)b;
    return (first > second) - (first < second);
}

/* Adds what a function uses. Each function is taken out of the table, so it is visited once. */
static void visit_function(Module *module, GHashTable *functions, uint32_t id)
{
    g_autoptr(GArray) references = NULL;
    if (!g_hash_table_steal_extended(functions, GUINT_TO_POINTER(id), NULL, (void **)&references))
        return;
    for (unsigned i = 0; i < references->len; i++) {
        Reference reference = g_array_index(references, Reference, i);
        Instruction named = module_definition(module, reference.id);
        if (instruction_opcode(reference.user) == SPV_OP_ARRAY_LENGTH)
            g_ptr_array_add(module->lengths, (void *)reference.user);
        if (instruction_opcode(named) == SPV_OP_FUNCTION)
            visit_function(module, functions, reference.id);
        GPtrArray *users = g_hash_table_lookup(module->users, named);
        if (!users) {
            users = g_ptr_array_new();
            g_hash_table_insert(module->users, (void *)named, users);
            if (instruction_opcode(named) == SPV_OP_VARIABLE && named[3] != CLASS_FUNCTION)
                g_ptr_array_add(module->variables, (void *)named);
        }
        g_ptr_array_add(users, (void *)reference.user);
    }
}

Module *module_read(GBytes *spirv, const char *entry)
{
    size_t bytes;
    const uint32_t *words = g_bytes_get_data(spirv, &bytes);
    Module found = { words + HEADER_WORDS, words + bytes / 4 };
    for (Instruction at = NULL;
         (at = module_find(&found, at, SPV_OP_ENTRY_POINT, MODEL_COMPUTE, ANY_OPERAND));) {
        if (strcmp((const char *)&at[3], entry) == 0)
            found.entry = at[2];
    }
    if (!found.entry)
        return NULL;

    Module *module = g_memdup2(&found, sizeof found);
    module->definitions = g_hash_table_new(NULL, NULL);
    module->variables = g_ptr_array_new();
    module->users = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    module->lengths = g_ptr_array_new();
    g_autoptr(GHashTable) functions =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    spv_context parser = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spvBinaryParse(parser, &(Parse){ module, module->first, functions }, words, bytes / 4, NULL,
                   take_instruction, NULL);
    spvContextDestroy(parser);
    visit_function(module, functions, module->entry);
    g_ptr_array_sort(module->variables, compare_addresses);
    return module;
}

void module_free(Module *module)
{
    g_hash_table_unref(module->definitions);
    g_ptr_array_unref(module->variables);
    g_hash_table_unref(module->users);
    g_ptr_array_unref(module->lengths);
    g_free(module);
}

Instruction module_find(const Module *module, Instruction after, uint32_t opcode, int64_t first,
                        int64_t second)
{
    for (Instruction at = after ? after + instruction_words(after) : module->first;
         at < module->end && instruction_opcode(at) != SPV_OP_FUNCTION;
         at += instruction_words(at)) {
        if (instruction_opcode(at) == opcode && (first == ANY_OPERAND || at[1] == first) &&
            (second == ANY_OPERAND || at[2] == second))
            return at;
    }
    return NULL;
}

Instruction module_definition(const Module *module, uint32_t id)
{
    return g_hash_table_lookup(module->definitions, GUINT_TO_POINTER(id));
}

const GPtrArray *module_users(const Module *module, Instruction used)
{
    return g_hash_table_lookup(module->users, used);
}

Instruction module_variable_type(const Module *module, Instruction variable)
{
    return module_definition(module, module_definition(module, variable[1])[3]);
}

const uint32_t *module_decoration(const Module *module, uint32_t id, uint32_t decoration)
{
    Instruction found = module_find(module, NULL, SPV_OP_DECORATE, id, decoration);
    return found ? &found[3] : NULL;
}

const uint32_t *module_member_decoration(const Module *module, uint32_t structure, uint32_t member,
                                         uint32_t decoration)
{
    for (Instruction at = NULL;
         (at = module_find(module, at, SPV_OP_MEMBER_DECORATE, structure, member));) {
        if (at[3] == decoration)
            return &at[4];
    }
    return NULL;
}

static bool compute_constant(const Module *module, Instruction constant, uint32_t *value)
{
    uint32_t operation = constant[3], a, b;
    if (instruction_words(constant) != 6)
        return false;
    if (operation == SPV_OP_COMPOSITE_EXTRACT) {
        Instruction whole = module_definition(module, constant[4]);
        return (instruction_opcode(whole) == SPV_OP_CONSTANT_COMPOSITE ||
                instruction_opcode(whole) == SPV_OP_SPEC_CONSTANT_COMPOSITE) &&
               constant[5] < instruction_words(whole) - 3 &&
               module_constant(module, whole[3 + constant[5]], value);
    }
    if (!module_constant(module, constant[4], &a) || !module_constant(module, constant[5], &b))
        return false;
    switch (operation) {
    case OP_I_ADD:
        *value = a + b;
        return true;
    case OP_I_SUB:
        *value = a - b;
        return true;
    case OP_I_MUL:
        *value = a * b;
        return true;
    case OP_U_DIV:
    case OP_S_DIV:
        *value = b ? a / b : 0;
        return b && (a | b) <= INT32_MAX;
    case OP_SHIFT_RIGHT_LOGICAL:
    case OP_SHIFT_RIGHT_ARITHMETIC:
        *value = a >> b % 32;
        return a <= INT32_MAX;
    case OP_SHIFT_LEFT_LOGICAL:
        *value = a << b % 32;
        return true;
    default:
        return false;
    }
}

bool module_constant(const Module *module, uint32_t id, uint32_t *value)
{
    Instruction constant = module_definition(module, id);
    uint32_t opcode = constant ? instruction_opcode(constant) : 0;
    if (opcode != SPV_OP_CONSTANT && opcode != SPV_OP_SPEC_CONSTANT)
        return opcode == SPV_OP_SPEC_CONSTANT_OP && compute_constant(module, constant, value);
    *value = constant[3];
    return true;
}

uint32_t module_array_length(const Module *module, Instruction array)
{
    uint32_t length;
    return module_constant(module, array[3], &length) ? MAX(length, 1) : 1;
}
