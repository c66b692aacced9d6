/* What OpenCL C, CUDA and HIP share beyond the other languages. */
#pragma once

#include "kernel/print/printer.h"

#define C_KEYWORDS                                                                                 \
    "auto|bool|break|case|char|const|continue|default|do|double|else|enum|extern|false|float|"     \
    "for|goto|if|inline|int|long|register|restrict|return|short|signed|sizeof|static|struct|"      \
    "switch|true|typedef|typeof|union|unsigned|void|volatile|while|asm|linux|unix|\\w+_t"

typedef struct {
    const char *buffer;         /* qualifies what a buffer's pointer points to */
    const char *shared;         /* qualifies an array in work-group memory */
    const char *shared_pointer; /* qualifies what a pointer into such an array points to */
    const char *sampled_image, *loaded_image, *stored_image; /* these are types */
} ParamSyntax;

/* A kernel's parameter, as a function declares it. */
const char *c_param_declaration(Printer *printer, const ParamSyntax *syntax, unsigned index);

/* Appends the entry point. `head` stands before its name, and `opening` is its first lines. */
void c_entry_point(Printer *printer, const ParamSyntax *syntax, const char *head,
                   const char *opening);

/* For an EXPR_INDEX of a vector, in a language that has no subscripts on vectors. */
Code c_vector_element(Printer *printer, const Expr *expr);

/* Follows a chain of swizzles. Changes `lanes` to those of the vector that it returns. */
const Expr *c_swizzled_vector(const Expr *expr, uint8_t lanes[MAX_LANES]);
