/* Reads a valid SPIR-V module: its types, its constants and what one entry point uses. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    SPV_OP_MEMBER_NAME = 6,
    SPV_OP_ENTRY_POINT = 15,
    SPV_OP_EXECUTION_MODE = 16,
    SPV_OP_CAPABILITY = 17,
    SPV_OP_TYPE_INT = 21,
    SPV_OP_TYPE_FLOAT = 22,
    SPV_OP_TYPE_VECTOR = 23,
    SPV_OP_TYPE_MATRIX = 24,
    SPV_OP_TYPE_ARRAY = 28,
    SPV_OP_TYPE_RUNTIME_ARRAY = 29,
    SPV_OP_TYPE_STRUCT = 30,
    SPV_OP_CONSTANT = 43,
    SPV_OP_CONSTANT_COMPOSITE = 44,
    SPV_OP_SPEC_CONSTANT = 50,
    SPV_OP_SPEC_CONSTANT_COMPOSITE = 51,
    SPV_OP_SPEC_CONSTANT_OP = 52,
    SPV_OP_FUNCTION = 54,
    SPV_OP_FUNCTION_END = 56,
    SPV_OP_VARIABLE = 59,
    SPV_OP_LOAD = 61,
    SPV_OP_ACCESS_CHAIN = 65,
    SPV_OP_IN_BOUNDS_ACCESS_CHAIN = 66,
    SPV_OP_ARRAY_LENGTH = 68,
    SPV_OP_DECORATE = 71,
    SPV_OP_MEMBER_DECORATE = 72,
    SPV_OP_VECTOR_SHUFFLE = 79,
    SPV_OP_COMPOSITE_EXTRACT = 81,

    SPV_CLASS_UNIFORM = 2,
    SPV_CLASS_WORKGROUP = 4,
    SPV_CLASS_PUSH_CONSTANT = 9,
    SPV_CLASS_STORAGE_BUFFER = 12,

    SPV_DECORATION_SPEC_ID = 1,
    SPV_DECORATION_BUFFER_BLOCK = 3,
    SPV_DECORATION_ROW_MAJOR = 4,
    SPV_DECORATION_ARRAY_STRIDE = 6,
    SPV_DECORATION_MATRIX_STRIDE = 7,
    SPV_DECORATION_BUILTIN = 11,
    SPV_DECORATION_NON_WRITABLE = 24,
    SPV_DECORATION_BINDING = 33,
    SPV_DECORATION_SET = 34,
    SPV_DECORATION_OFFSET = 35,
};

/* An instruction's words. The first holds its opcode and its length. */
typedef const uint32_t *Instruction;

static inline uint32_t instruction_opcode(Instruction instruction)
{
    return *instruction & 0xffff;
}

static inline uint32_t instruction_words(Instruction instruction)
{
    return *instruction >> 16;
}

typedef struct {
    Instruction first, end;
    uint32_t entry;          /* the id of the entry point's function */
    GHashTable *definitions; /* Instructions, by the id of their result */
    /* These cover the entry point and the functions that it calls. */
    GPtrArray *variables; /* the global ones that are used, in the order of their declarations */
    GHashTable *users;    /* for module_users */
    GPtrArray *lengths;   /* each OpArrayLength */
} Module;

/* NULL if there is no compute entry point of that name. `spirv` must outlive the module. */
Module *module_read(GBytes *spirv, const char *entry);
void module_free(Module *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Module, module_free)

enum { ANY_OPERAND = -1 };

/* The next instruction that has this opcode and these first operands. With `after` NULL the search
 * starts at the top. It ends at the first function. */
Instruction module_find(const Module *module, Instruction after, uint32_t opcode, int64_t first,
                        int64_t second);
Instruction module_definition(const Module *module, uint32_t id);
/* The Instructions that take an instruction's result as an operand, or NULL if there are none. */
const GPtrArray *module_users(const Module *module, Instruction used);
/* The type of what a variable holds. */
Instruction module_variable_type(const Module *module, Instruction variable);

/* These point at a decoration's operands, and are NULL where there is no such decoration. */
const uint32_t *module_decoration(const Module *module, uint32_t id, uint32_t decoration);
const uint32_t *module_member_decoration(const Module *module, uint32_t structure, uint32_t member,
                                         uint32_t decoration);

/* The value of an integer constant, with specialization constants at their defaults. False if the
 * id is no constant, or is computed by more than sums, products, quotients and shifts. */
bool module_constant(const Module *module, uint32_t id, uint32_t *value);
/* The length of an array, or 1 if module_constant cannot tell it. */
uint32_t module_array_length(const Module *module, Instruction array);
