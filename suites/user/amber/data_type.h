/* The types of a script's buffers, and how their values lie in memory. */
#pragma once

#include "base/array.h"
#include "suites/user/amber/scanner.h"
#include "suites/user/probe.h"

typedef struct {
    RowLayout layout;   /* a row is a scalar, a vector, or a column of a matrix */
    unsigned columns;   /* rows in an element */
    bool is_normalized; /* as texels, its integers stand for fractions */
    bool is_format;     /* it was named like R8G8_UNORM */
} DataType;

#define BYTE_TYPE ((DataType){ { DTYPE_U8, 1, 0 }, 1 })

/* These two return BYTE_TYPE after an error. */

/* Such as "uint32", "vec3<float>[] STD140" or "R8G8B8A8_UNORM". */
DataType scan_amber_type(Scanner *scanner);
/* Such as "uint", "i16vec2" or "dmat3x2". */
DataType scan_vkscript_type(Scanner *scanner, bool is_std140);

static inline size_t element_values(DataType type)
{
    return (size_t)type.columns * type.layout.row;
}

static inline size_t element_bytes(DataType type)
{
    return row_place(type.layout, element_values(type)) * dtype_bytes(type.layout.type);
}

/* The bits that Amber stores for a number in a floating-point type. */
uint64_t stored_bits(Dtype type, double number);
/* An integer wraps. */
uint64_t scan_value(Scanner *scanner, Dtype type);
/* The values up to the end of the line, of which there must be one. */
Array *scan_values(Scanner *scanner, Dtype type);
/* The values in whole rows, with zeros as padding. */
GBytes *values_lay_out(const Array *values, RowLayout layout);
