#include "backends/vulkan/module.h"

#include "backends/vulkan/spec_operation.h"

/* Zeros follow the module, so that an instruction or a string that is cut short can be read. */
enum { HEADER_WORDS = 5, PADDING_WORDS = 16 };

static const uint32_t nothing[PADDING_WORDS];

static bool is_in(uint32_t opcode, uint32_t first, uint32_t last)
{
    return opcode >= first && opcode <= last;
}

/* Whether the instruction only describes the module or other instructions. */
static bool is_annotation(uint32_t opcode)
{
    return (opcode <= SpvOpCapability && opcode != SpvOpUndef && opcode != SpvOpExtInst) ||
           is_in(opcode, SpvOpDecorate, SpvOpGroupMemberDecorate) ||
           is_in(opcode, SpvOpModuleProcessed, SpvOpDecorateId) ||
           is_in(opcode, SpvOpDecorateString, SpvOpMemberDecorateString) || opcode == SpvOpNoLine;
}

/* A type has its own id first. Whatever else has a result starts with its type's. */
static bool is_type(const Module *module, uint32_t id)
{
    Instruction definition = module_definition(module, id);
    return definition != nothing && definition[1] == id;
}

/* How deeply a type nests, and how many types it is made of. An array counts its element once. */
typedef struct {
    uint32_t depth, parts;
} TypeSize;

static bool read_type(Module *module, Instruction type, GHashTable *sizes)
{
    uint32_t opcode = instruction_opcode(type);
    if (opcode == SpvOpTypeInt || opcode == SpvOpTypeFloat)
        return type[2] != 0;
    uint32_t end = opcode == SpvOpTypeStruct ? instruction_words(type)
                   : is_in(opcode, SpvOpTypeVector, SpvOpTypeMatrix) ||
                           is_in(opcode, SpvOpTypeArray, SpvOpTypeRuntimeArray)
                       ? 3
                       : 0;
    TypeSize size = { 0 };
    for (uint32_t i = 2; i < end; i++) {
        if (!is_type(module, type[i]))
            return false;
        const TypeSize *part = g_hash_table_lookup(sizes, GUINT_TO_POINTER(type[i]));
        size.depth = MAX(size.depth, 1 + (part ? part->depth : 0));
        size.parts = MIN(size.parts + 1 + (part ? part->parts : 0), MAX_TYPE_PARTS + 1);
    }
    g_hash_table_insert(sizes, GUINT_TO_POINTER(type[1]), g_memdup2(&size, sizeof size));
    module->has_huge_type |= size.depth > MAX_TYPE_DEPTH || size.parts > MAX_TYPE_PARTS;
    return true;
}

/* Only a pointer may be declared twice: ahead, and then in full. */
static bool define(Module *module, uint32_t id, Instruction instruction)
{
    Instruction earlier = module_definition(module, id);
    g_hash_table_insert(module->definitions, GUINT_TO_POINTER(id), (void *)instruction);
    return earlier == nothing ||
           (instruction_opcode(earlier) == SpvOpTypeForwardPointer &&
            !is_in(instruction_opcode(instruction), SpvOpTypeVoid, SpvOpTypeStruct));
}

static bool read_definitions(Module *module)
{
    g_autoptr(GHashTable) sizes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    bool in_functions = false;
    for (Instruction at = module->first; at < module->end; at += instruction_words(at)) {
        uint32_t opcode = instruction_opcode(at), words = instruction_words(at);
        if (!words || words > module->end - at)
            return false;
        in_functions |= opcode == SpvOpFunction;
        if (is_annotation(opcode) || words < 2)
            continue;
        if (is_type(module, at[1]) && opcode != SpvOpTypePointer) {
            if (is_in(opcode, SpvOpTypeVoid, SpvOpTypeStruct) || !define(module, at[2], at))
                return false;
        } else if (!in_functions && !(read_type(module, at, sizes) && define(module, at[1], at))) {
            return false;
        }
    }
    return true;
}

Module *module_read(GBytes *spirv)
{
    size_t bytes = g_bytes_get_size(spirv), count = bytes / 4;
    if (bytes % 4 || count < HEADER_WORDS)
        return NULL;
    g_autoptr(Module) module = g_new0(Module, 1);
    module->words =
        memcpy(g_new0(uint32_t, count + PADDING_WORDS), g_bytes_get_data(spirv, NULL), bytes);
    module->version = module->words[1] >> 8 & 0xff;
    module->first = module->words + HEADER_WORDS;
    module->end = module->words + count;
    module->definitions = g_hash_table_new(NULL, NULL);
    module->variables = g_ptr_array_new();
    module->users = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    module->lengths = g_ptr_array_new();
    module->values = g_hash_table_new(NULL, NULL);
    if (module->words[0] != SpvMagicNumber || !read_definitions(module))
        return NULL;
    module_evaluate(module);
    return g_steal_pointer(&module);
}

/* Whether a word of an instruction in a function is a number, which may look like an id. */
static bool is_literal(uint32_t opcode, uint32_t word)
{
    switch (opcode) {
    case SpvOpLine:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
    case SpvOpSwitch:
        return word >= 2;
    case SpvOpFunction:
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
        return word == 3;
    case SpvOpStore:
    case SpvOpCopyMemory:
        return word >= 3;
    case SpvOpExtInst:
    case SpvOpGroupNonUniformBallotBitCount:
        return word == 4;
    case SpvOpLoad:
    case SpvOpArrayLength:
    case SpvOpCompositeExtract:
    case SpvOpBranchConditional:
        return word >= 4;
    case SpvOpVectorShuffle:
    case SpvOpCompositeInsert:
    case SpvOpCooperativeMatrixStoreNV:
    case SpvOpCooperativeMatrixStoreKHR:
    case SpvOpUntypedArrayLengthKHR:
        return word >= 5;
    case SpvOpCooperativeMatrixLoadNV:
    case SpvOpCooperativeMatrixLoadKHR:
    case SpvOpCooperativeMatrixMulAddKHR:
        return word >= 6;
    default:
        return word == 4 && is_in(opcode, SpvOpGroupNonUniformIAdd, SpvOpGroupNonUniformLogicalXor);
    }
}

static bool is_global_variable(Instruction instruction)
{
    uint32_t opcode = instruction_opcode(instruction);
    return (opcode == SpvOpVariable || opcode == SpvOpUntypedVariableKHR) &&
           instruction[3] != SpvStorageClassFunction;
}

/* `functions` gains each function when it is first called. */
static void add_use(Module *module, Instruction user, Instruction used, GQueue *functions)
{
    GPtrArray *users = g_hash_table_lookup(module->users, used);
    bool is_first = !users;
    if (is_first) {
        users = g_ptr_array_new();
        g_hash_table_insert(module->users, (void *)used, users);
    }
    g_ptr_array_add(users, (void *)user);
    if (is_first && is_global_variable(used))
        g_ptr_array_add(module->variables, (void *)used);
    if (is_first && instruction_opcode(used) == SpvOpFunction)
        g_queue_push_tail(functions, (void *)used);
}

static void visit_function(Module *module, Instruction function, GQueue *functions)
{
    for (Instruction at = function; at < module->end && instruction_opcode(at) != SpvOpFunctionEnd;
         at += instruction_words(at)) {
        uint32_t opcode = instruction_opcode(at);
        if (opcode == SpvOpArrayLength || opcode == SpvOpUntypedArrayLengthKHR)
            g_ptr_array_add(module->lengths, (void *)at);
        bool may_look_ahead = opcode == SpvOpFunctionCall || opcode == SpvOpPhi;
        for (uint32_t word = 1; word < instruction_words(at); word++) {
            Instruction used = module_definition(module, at[word]);
            if (used != nothing && used != at && (used < at || may_look_ahead) &&
                !is_literal(opcode, word))
                add_use(module, at, used, functions);
        }
    }
}

static int compare_addresses(const void *a, const void *b)
{
    Instruction first = *(const Instruction *)a, second = *(const Instruction *)b;
    return (first > second) - (first < second);
}

bool module_choose_entry(Module *module, const char *entry)
{
    for (Instruction at = NULL; (at = module_find(module, at, SpvOpEntryPoint,
                                                  SpvExecutionModelGLCompute, ANY_OPERAND));) {
        if (strcmp((const char *)&at[3], entry) == 0)
            module->entry = at[2];
    }
    Instruction function = module_definition(module, module->entry);
    if (instruction_opcode(function) != SpvOpFunction)
        return false;
    for (GQueue functions = G_QUEUE_INIT; function; function = g_queue_pop_head(&functions))
        visit_function(module, function, &functions);
    g_ptr_array_sort(module->variables, compare_addresses);
    return true;
}

void module_free(Module *module)
{
    g_hash_table_unref(module->definitions);
    g_hash_table_unref(module->values);
    g_ptr_array_unref(module->variables);
    g_hash_table_unref(module->users);
    g_ptr_array_unref(module->lengths);
    g_free(module->words);
    g_free(module);
}

Instruction module_find(const Module *module, Instruction after, uint32_t opcode, int64_t first,
                        int64_t second)
{
    for (Instruction at = after ? after + instruction_words(after) : module->first;
         at < module->end && instruction_opcode(at) != SpvOpFunction; at += instruction_words(at)) {
        if (instruction_opcode(at) == opcode && (first == ANY_OPERAND || at[1] == first) &&
            (second == ANY_OPERAND || at[2] == second))
            return at;
    }
    return NULL;
}

Instruction module_definition(const Module *module, uint32_t id)
{
    Instruction found = g_hash_table_lookup(module->definitions, GUINT_TO_POINTER(id));
    return found ? found : nothing;
}

Instruction module_type_of(const Module *module, uint32_t value)
{
    return module_definition(module, module_definition(module, value)[1]);
}

Dtype module_dtype(Instruction type)
{
    if (instruction_opcode(type) == SpvOpTypeBool)
        return DTYPE_BOOL;
    uint32_t width = type[2];
    if (instruction_opcode(type) == SpvOpTypeInt)
        return dtype_integer(width <= 8 ? 1 : width <= 16 ? 2 : width <= 32 ? 4 : 8, type[3]);
    if (instruction_words(type) < 4)
        return width <= 16 ? DTYPE_F16 : width <= 32 ? DTYPE_F32 : DTYPE_F64;
    return type[3] == SpvFPEncodingBFloat16KHR     ? DTYPE_BF16
           : type[3] == SpvFPEncodingFloat8E4M3EXT ? DTYPE_F8E4M3FN
                                                   : DTYPE_F8E5M2;
}

const GPtrArray *module_users(const Module *module, Instruction used)
{
    return g_hash_table_lookup(module->users, used);
}

Instruction module_variable_type(const Module *module, Instruction variable)
{
    if (instruction_opcode(variable) == SpvOpUntypedVariableKHR)
        return instruction_words(variable) > 4 ? module_definition(module, variable[4]) : nothing;
    return module_definition(module, module_definition(module, variable[1])[3]);
}

Instruction module_element_type(const Module *module, Instruction variable)
{
    Instruction type = module_variable_type(module, variable);
    return is_in(instruction_opcode(type), SpvOpTypeArray, SpvOpTypeRuntimeArray)
               ? module_definition(module, type[2])
               : type;
}

const uint32_t *module_decoration(const Module *module, uint32_t id, uint32_t decoration)
{
    Instruction found = module_find(module, NULL, SpvOpDecorate, id, decoration);
    return found ? &found[3] : NULL;
}

const uint32_t *module_member_decoration(const Module *module, uint32_t structure, uint32_t member,
                                         uint32_t decoration)
{
    for (Instruction at = NULL;
         (at = module_find(module, at, SpvOpMemberDecorate, structure, member));) {
        if (at[3] == decoration)
            return &at[4];
    }
    return NULL;
}

const char *module_name(const Module *module, uint32_t id)
{
    Instruction name = module_find(module, NULL, SpvOpName, id, ANY_OPERAND);
    return name ? (const char *)&name[2] : "";
}

bool module_constant(const Module *module, uint32_t id, uint32_t *value)
{
    void *found = NULL;
    bool is_known =
        g_hash_table_lookup_extended(module->values, GUINT_TO_POINTER(id), NULL, &found);
    *value = GPOINTER_TO_UINT(found);
    return is_known;
}

uint32_t module_array_length(const Module *module, Instruction array)
{
    uint32_t length;
    return module_constant(module, array[3], &length) ? MAX(length, 1) : 1;
}

static bool compute(const Module *module, Instruction constant, uint32_t *value)
{
    uint32_t count = instruction_words(constant) - 4, operands[3] = { 0 };
    if (constant[3] == SpvOpCompositeExtract) {
        Instruction whole = module_definition(module, constant[4]);
        return count == 2 &&
               (instruction_opcode(whole) == SpvOpConstantComposite ||
                instruction_opcode(whole) == SpvOpSpecConstantComposite) &&
               (uint64_t)constant[5] + 3 < instruction_words(whole) &&
               module_constant(module, whole[3 + constant[5]], value);
    }
    for (uint32_t i = 0; i < count; i++) {
        Instruction type = module_type_of(module, constant[4 + i]);
        if (i == G_N_ELEMENTS(operands) ||
            (instruction_opcode(type) != SpvOpTypeBool && type[2] != 32) ||
            !module_constant(module, constant[4 + i], &operands[i]))
            return false;
    }
    return spec_operation(constant[3], operands[0], operands[1], operands[2], value);
}

static bool evaluate(const Module *module, Instruction constant, uint32_t *value)
{
    switch (instruction_opcode(constant)) {
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue:
        *value = 1;
        return true;
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse:
    case SpvOpConstantNull:
        *value = 0;
        return true;
    case SpvOpConstant:
    case SpvOpSpecConstant:
        *value = constant[3];
        return true;
    case SpvOpSpecConstantOp:
        return compute(module, constant, value);
    default:
        return false;
    }
}

/* The operands of a constant come before it, so one pass is enough. */
void module_evaluate(Module *module)
{
    g_hash_table_remove_all(module->values);
    for (Instruction at = module->first; at < module->end; at += instruction_words(at)) {
        uint32_t value;
        if (evaluate(module, at, &value))
            g_hash_table_insert(module->values, GUINT_TO_POINTER(at[2]), GUINT_TO_POINTER(value));
    }
}

void module_specialize(Module *module, Instruction constant, uint64_t bits)
{
    uint32_t *words = &module->words[constant - module->words];
    if (instruction_opcode(constant) != SpvOpSpecConstant)
        words[0] = (words[0] & ~0xffffU) | (bits ? SpvOpSpecConstantTrue : SpvOpSpecConstantFalse);
    else if (instruction_words(constant) > 3)
        words[3] = (uint32_t)bits;
}
