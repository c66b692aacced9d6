/* The kinds of call. Each takes the operations of one suite, and lives in a file call_*.c. */
#pragma once

#include "harness/commands/call.h"

struct CallKind {
    const char *suite;
    bool lists_suite; /* its operations are offered with the suite's name before them */
    /* Adds the names of its operations, as allocated strings. */
    void (*add_names)(GPtrArray *names);
    /* The types that one of those takes, as a mask. */
    unsigned (*types)(const char *name);
    /* Reads the variant and the operands. The call comes with its name and its type, which is also
     * its result's unless this changes that. */
    bool (*read)(Call *call, GError **error);
    Explanation (*explain)(const Call *call, const Contract *contract, uint64_t got);
};

extern const CallKind call_kind_atomic, call_kind_conversion, call_kind_integer, call_kind_limits,
    call_kind_math, call_kind_reduce, call_kind_texel;

enum { CALL_ANY_TYPE = DTYPE_BIT(DTYPE_COUNT) - 1 };

/* Finds --variant among `names`, which end with NULL. Without the option it is the first. */
bool call_read_variant(const Call *call, const char *const *names, unsigned *index, GError **error);

/* The texts of --in, which must be `arity` in number. NULL after an error. */
GStrv call_split_operands(const Call *call, unsigned arity, GError **error);

/* Reads `arity` operands of one type from --in. */
bool call_read_operands(Call *call, Dtype type, unsigned arity, GError **error);

/* If `op` is a suite's operation that neither command takes, sets an error that says why, and what
 * to run instead. Returns whether it did. */
bool call_refuse(const char *op, GError **error);
