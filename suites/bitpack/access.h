/* One way to read or write the fields of a layout, and what its kernels have in common. */
#pragma once

#include "suites/bitpack/layout.h"

typedef enum {
    METHOD_SHIFTS,  /* reads by shifting the word up and then down */
    METHOD_EXTRACT, /* reads with the API's bitfield_extract */
    METHOD_OWNED,   /* writes by plain accesses, and one thread has all the fields of a word */
    /* In the other writes each field has its own thread, so the threads of a word contend. */
    METHOD_MASKS, /* clears the field with an atomic `and`, and sets it with an atomic `or` */
    METHOD_SWAP,  /* replaces the field in a compare-and-swap loop */
    METHOD_ADD,   /* adds to the field in such a loop, and the sum wraps within the field */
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

/* The type in which a write accesses memory. No atomic is narrower than 32 bits. */
static inline Dtype access_unit(const FieldAccess *access)
{
    unsigned bytes = dtype_bytes(access->type);
    return dtype_integer(access->method == METHOD_OWNED ? bytes : MAX(bytes, 4), false);
}

Kernel *access_kernel(const FieldAccess *access, const DeviceInfo *device);

/* `data` is the argument `results` of a read, or `values` of a write. Only a read of fixed-point
 * numbers uses the scale. */
void access_launch(CaseRun *run, const FieldAccess *access, const Packing *packing, Buffer *words,
                   Buffer *data, double scale);

/* Returns bits for a field. Half the time they are 0, 1, all ones, or next to the sign bit. */
uint64_t field_draw(BitField field, Random *random);

/* These move one bit at a time, so that they cannot share a mistake with the kernels' masks. */
void field_store(BitField field, Array *words, uint64_t bits);
uint64_t field_load(BitField field, const Array *words);

/* Returns random words, which the current part owns. */
Array *words_draw(CaseRun *run, const FieldAccess *access, const Packing *packing);
