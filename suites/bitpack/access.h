/* One way to read or write the fields of a layout, and what its kernels have in common. */
#pragma once

#include "suites/bitpack/layout.h"

typedef enum {
    METHOD_SHIFTS,  /* up, and then down */
    METHOD_EXTRACT, /* the API's bitfield_extract */
    METHOD_OWNED,   /* from here on, writes. One thread rewrites a whole word. */
    METHOD_MASKS,   /* an atomic and, and then an atomic or */
    METHOD_SWAP,    /* a retry loop */
    METHOD_ADD,     /* a retry loop that adds */
} AccessMethod;

typedef struct {
    AccessMethod method;
    const FieldLayout *layout;
    Dtype type;   /* the word's size and the field's sign */
    Dtype result; /* of a read */
} FieldAccess;

static inline Dtype access_word(const FieldAccess *access)
{
    return dtype_integer(dtype_bytes(access->type), false);
}

/* Runs `text` on every field. The first parameters are `count` and `places`. */
Kernel *access_kernel(const FieldAccess *access, const char *text, const DeviceInfo *device);

/* `arguments` are the two that follow `places`, and one more that a kernel may leave out. */
void access_launch(const FieldAccess *access, const Packing *packing, const Argument arguments[3],
                   CaseRun *run);

/* Bits for a field, with the edges of both signs as likely as the rest. */
uint64_t field_draw(BitField field, Random *random);

/* Sets a field in an array of words, bit by bit. */
void field_store(BitField field, Dtype word, void *words, uint64_t bits);
uint64_t field_load(BitField field, Dtype word, const void *words);

/* A new array of random words. */
void *words_draw(Dtype word, size_t count, Random *random);
