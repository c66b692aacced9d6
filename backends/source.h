/* The parts of writing a kernel's source that are the same in every language. */
#pragma once

#include "backends/backend.h"

typedef bool Define(Context *context, const Binding *binding, GString *source, GError **error);

/* A row of a backend's table of builtins. In a template, $F is the builtin's name, $K the last word
 * of that, $O its C operator, $A its arguments, and a, b and c are the arguments one by one.
 * Backends add other $ names. */
typedef struct {
    const char *names; /* separated by spaces */
    unsigned types;
    const char *template;
    const char *needs; /* an extension or feature of the API, or NULL */
} BuiltinMapping;

/* The names of an atomic operator on a buffer and in work-group memory. */
#define ATOMIC(op) "atomic_" op " local_atomic_" op " "

/* The first row that has the binding's builtin and type, in a table that ends with an empty row. */
const BuiltinMapping *mapping_find(const BuiltinMapping *table, const Binding *binding);

/* Appends `#define M(a, b) template`. `replacements` holds pairs such as "$T", "float", and ends
 * with NULL. */
void source_define_builtin(GString *source, const Binding *binding, const char *template,
                           const char *const *replacements);

/* A literal in C syntax, with a suffix such as "UL" or "f". Floats are hex, and finite. */
void source_c_literal(GString *source, Dtype type, uint64_t bits, const char *suffix);

void source_define_c_literal(GString *source, const Binding *binding, const char *type,
                             const char *suffix);
void source_define_scalar_type(GString *source, const char *macro, const char *type);

/* The dialect's name for a type in memory, where a bool is a u8. */
const char *source_scalar_name(Dtype type);

/* The declarations of the types that by-value parameters need, named after the entry point. */
void source_c_argument_types(GString *source, const Kernel *kernel);

typedef struct {
    const char *buffer_qualifier, *shared_qualifier;
    bool skips_guard; /* pointers arrive at the guard, and the kernel steps past it */
    void (*declare_image)(GString *source, GString *opening, const Param *param);
} CSyntax;

/* The parameter list, and in `opening` the statements that give the body its names. */
void source_c_params(GString *source, GString *opening, const Kernel *kernel,
                     const CSyntax *syntax);

/* An entry point's braces, around `opening` and each section with its macros. */
void source_body(GString *source, const char *opening, const Kernel *kernel, Context *context,
                 Define *define);

/* The types that a kernel names, as a mask. */
unsigned source_types(const Kernel *kernel);

/* The features of a program's kernels, as a mask. */
unsigned source_features(const GPtrArray *kernels);

/* A #line directive that makes the next line the origin's, `skipped` lines on. */
void source_mark_origin(GString *source, SourceLocation origin, unsigned skipped);

/* Completes a listing in a language of the C family, whose own options are set. `write` makes the
 * source of dialect kernels. */
void source_list(CompileUnit *unit, Context *context, char *(*write)(Context *, const GPtrArray *));

/* A kernel's name as an identifier. */
char *source_entry_name(const Kernel *kernel);
