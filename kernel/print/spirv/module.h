/* Builds a SPIR-V module. Instructions may be added in any order, each to its own section. */
#pragma once

#include "kernel/print/spirv/enumerants.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef uint32_t SpirvId; /* 0 stands for none */

typedef struct {
    const uint32_t *at;
    unsigned count;
} SpirvWords;

#define SPIRV_WORDS(...)                                                                           \
    ((SpirvWords){ (const uint32_t[]){ __VA_ARGS__ },                                              \
                   G_N_ELEMENTS(((const uint32_t[]){ __VA_ARGS__ })) })
#define SPIRV_NO_WORDS ((SpirvWords){ NULL })

static inline GArray *spirv_list_new(void)
{
    return g_array_new(false, false, sizeof(uint32_t));
}

static inline void spirv_list_add(GArray *list, uint32_t word)
{
    g_array_append_val(list, word);
}

static inline SpirvWords spirv_list_words(const GArray *list)
{
    return (SpirvWords){ (const uint32_t *)(void *)list->data, list->len };
}

/* In the order of the specification's "Logical Layout of a Module". */
typedef enum {
    SPIRV_CAPABILITIES,
    SPIRV_EXTENSIONS,
    SPIRV_IMPORTS,
    SPIRV_MEMORY_MODEL,
    SPIRV_ENTRY_POINTS,
    SPIRV_MODES,
    SPIRV_NAMES,
    SPIRV_DECORATIONS,
    SPIRV_GLOBALS,
    SPIRV_FUNCTIONS,
    SPIRV_SECTION_COUNT
} SpirvSection;

typedef struct {
    GArray *sections[SPIRV_SECTION_COUNT];
    GHashTable *interned;
    SpirvId last_id;
} SpirvModule;

SpirvModule *spirv_module_new(void);
/* Frees the module, and returns its words. */
GBytes *spirv_module_finish(SpirvModule *module, uint32_t version);

static inline SpirvId spirv_new_id(SpirvModule *module)
{
    return ++module->last_id;
}

/* Appends an instruction to a list of words. `text` is a string operand, or NULL. */
void spirv_append_parts(GArray *code, SpvOp opcode, SpirvWords head, const char *text,
                        SpirvWords tail);
void spirv_append(GArray *code, SpvOp opcode, SpirvWords operands);

/* Declares a type, or a constant or variable of `type`. `type` is 0 for a type. */
SpirvId spirv_declare(SpirvModule *module, SpvOp opcode, SpirvId type, SpirvWords operands);
/* The same, but an equal declaration is made only once. The caller must not decorate it. */
SpirvId spirv_intern(SpirvModule *module, SpvOp opcode, SpirvId type, SpirvWords operands);

/* Declares a capability once, with the extension that defines it. */
void spirv_require(SpirvModule *module, SpvCapability capability);
/* The id of a set of extended instructions. */
SpirvId spirv_import(SpirvModule *module, const char *name);

void spirv_name(SpirvModule *module, SpirvId id, const char *name);
void spirv_name_member(SpirvModule *module, SpirvId type, unsigned member, const char *name);
/* `decoration` is followed by its operands. */
void spirv_decorate(SpirvModule *module, SpirvId id, SpirvWords decoration);
void spirv_decorate_member(SpirvModule *module, SpirvId type, unsigned member,
                           SpirvWords decoration);
