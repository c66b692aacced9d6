/* Reads a SPIR-V module: its types, its constants and what one entry point uses. It needs no
 * grammar, so it also reads modules that are newer than the linked SPIRV-Tools. */
#pragma once

#include "base/dtype.h"
#include "kernel/print/spirv/enumerants.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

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

/* Types are followed recursively, so a module that has a larger one is not inspected. */
enum { MAX_TYPE_DEPTH = 512, MAX_TYPE_PARTS = 1 << 16 };

typedef struct {
    uint32_t *words;
    unsigned version; /* the minor version of SPIR-V */
    Instruction first, end;
    GHashTable *definitions; /* types, values and functions, by their ids */
    GHashTable *values;      /* of the constants that module_constant can tell, by their ids */
    bool has_huge_type;      /* one that passes those limits */
    /* These are set by module_choose_entry, and cover the functions that the entry point calls. */
    uint32_t entry;       /* the id of the entry point's function */
    GPtrArray *variables; /* the global ones that are used, in the order of their declarations */
    GHashTable *users;    /* for module_users */
    GPtrArray *lengths;   /* each instruction that asks for the length of an array */
} Module;

/* NULL if the bytes are not a module in the host's byte order, or if a type is made of what is no
 * earlier type. Any other fault leads to wrong answers below, but to no crash. */
Module *module_read(GBytes *spirv);
/* False if there is no compute entry point of that name. */
bool module_choose_entry(Module *module, const char *entry);
void module_free(Module *module);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Module, module_free)

enum { ANY_OPERAND = -1 };

/* The next instruction that has this opcode and these first operands. With `after` NULL the search
 * starts at the top. It ends at the first function. */
Instruction module_find(const Module *module, Instruction after, uint32_t opcode, int64_t first,
                        int64_t second);
/* An OpNop if nothing has the id. */
Instruction module_definition(const Module *module, uint32_t id);
Instruction module_type_of(const Module *module, uint32_t value);
/* The format of a type that is a bool, an integer or a float. */
Dtype module_dtype(Instruction type);
/* The Instructions that take an instruction's result as an operand, or NULL if there are none. */
const GPtrArray *module_users(const Module *module, Instruction used);
/* The type of what a variable holds. */
Instruction module_variable_type(const Module *module, Instruction variable);
/* The same, but of one element if the variable is an array of descriptors. */
Instruction module_element_type(const Module *module, Instruction variable);

/* These point at a decoration's operands, and are NULL where there is no such decoration. */
const uint32_t *module_decoration(const Module *module, uint32_t id, uint32_t decoration);
const uint32_t *module_member_decoration(const Module *module, uint32_t structure, uint32_t member,
                                         uint32_t decoration);

/* The name that the source gave an id; empty if the module has none. */
const char *module_name(const Module *module, uint32_t id);

/* Gives a specialisation constant another value, which counts after the next module_evaluate. */
void module_specialize(Module *module, Instruction constant, uint64_t bits);
void module_evaluate(Module *module);
/* The value of a constant that is an integer or a bool. False if the id is no constant, or if it
 * is computed from values that do not have 32 bits, or in a way that is undefined. */
bool module_constant(const Module *module, uint32_t id, uint32_t *value);
/* The length of an array, or 1 if module_constant cannot tell it. */
uint32_t module_array_length(const Module *module, Instruction array);
