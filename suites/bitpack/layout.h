/* Where fields lie in words, for the host and for the kernel. */
#pragma once

#include "suites/lib/case_run.h"

typedef enum {
    LAYOUT_FIELDS, /* every width at every offset, read from a table at run time */
    LAYOUT_STRUCT, /* the same members in every word, compiled in */
    LAYOUT_ARRAY,  /* as many elements of one width as a word holds, compiled in */
} FieldLayoutKind;

typedef struct {
    const char *name;
    FieldLayoutKind kind;
    unsigned parameter; /* which struct, or an element's width */
} FieldLayout;

typedef struct {
    unsigned index, offset, width;
} BitField;

static inline uint64_t field_ones(BitField field)
{
    return UINT64_MAX >> (64 - field.width);
}

/* The fields of one launch, in the order of the kernel's slots. */
typedef struct {
    size_t words; /* a multiple of 4, so that narrow words fill their units */
    GArray *fields;
} Packing;

enum { LAYOUT_ROUNDS = 4 };

/* Each round has another length or order. A table has `crowding` entries for each field and for
 * most of its neighbours; with 0, it has one field in each word. */
Packing layout_pack(const FieldLayout *layout, unsigned bits, unsigned round, unsigned crowding,
                    Random *random);
void packing_clear(Packing *packing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Packing, packing_clear)

/* Starts a part of a case with run_narrow, and keeps the fields that are left. The results are
 * the fields of a read, or the words of a write. */
void packing_narrow(Packing *packing, const FieldLayout *layout, bool reads, CaseRun *run);

/* How many slots a thread visits if it takes a whole word. */
unsigned layout_members(const FieldLayout *layout, unsigned bits);

void layout_bind(const FieldLayout *layout, unsigned bits, Kernel *kernel);

/* The kernel's `places`. */
Buffer *packing_table(const Packing *packing, CaseRun *run);
