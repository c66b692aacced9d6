/* Where fields lie in words, for the host and for the kernel. */
#pragma once

#include "suites/lib/lib.h"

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

/* The fields of one launch, in the order in which the kernel numbers them. */
typedef struct {
    size_t words; /* a multiple of 4, so that narrow words fill the 32 bits of an atomic */
    GArray *fields;
} Packing;

enum { LAYOUT_ROUNDS = 4, STRUCT_MEMBERS = 4 };

/* Each round has another length or order. LAYOUT_FIELDS lists each field `writers` times, and most
 * of its neighbours as often. With no writers, it has just one field in each word. */
Packing layout_pack(const FieldLayout *layout, unsigned bits, unsigned round, unsigned writers,
                    Random *random);
void packing_clear(Packing *packing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Packing, packing_clear)

/* Starts a part of the case, and drops whatever a reproducer does not need. It shrinks the fields
 * of a read, or the words of a write. */
void packing_narrow(Packing *packing, const FieldLayout *layout, bool reads, CaseRun *run);

/* How many fields of the layout one word of so many bits holds. */
unsigned layout_members(const FieldLayout *layout, unsigned bits);

/* Where a member of a struct or an array lies in word 0. */
BitField layout_member(const FieldLayout *layout, unsigned bits, unsigned member);

/* The kernel's table `places`, with each field's word, offset and width. */
Buffer *packing_table(const Packing *packing, CaseRun *run);
