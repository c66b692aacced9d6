/* What a backend tells the printer about its device, and the names that they must agree on. */
#pragma once

#include "kernel/needs.h"

enum { MAX_HELPERS = 6 };

/* How a device's language spells an operation, a conversion or a limit.
 *
 * A pattern is an expression in which the printer replaces these names. It adds parentheses around
 * an operand wherever they are needed.
 *
 *   $a $b $c $d  the operands; $A is all of them, separated by commas
 *   $T           the type that the operation works on, or the result of a conversion
 *   $S $U $I     the signed and the unsigned integer type of that width, and i32, with its lanes
 *   $W           an unsigned type that is at least as wide, and that C does not promote
 *   $B           in GLSL, the type that has a condition for each lane
 *   $N $G        the number of lanes, which is left out for a scalar; and the group's size
 *   $F $K $O     the operation's name, the last word of that name, and its operator in C
 *   $X           a variable for the second result, or one of the type that is converted
 *   $Y           a variable of the result's type. In a storage conversion, $X and $Y are u16
 */
typedef struct {
    const char *pattern;
    bool is_lane_by_lane;  /* the pattern takes scalars, so it is printed once for each lane */
    const char *extension; /* one that the source must enable, or a header; or NULL */
    /* Patterns for the definitions that the pattern needs, in order. The rest are NULL. */
    const char *helpers[MAX_HELPERS];
} NeedMapping;

typedef struct Syntax Syntax;

/* hip_syntax is for AMD's compiler. On HIP's NVIDIA platform, the compiler takes cuda_syntax. */
extern const Syntax glsl_syntax, opencl_syntax, cuda_syntax, hip_syntax;

typedef struct {
    const Syntax *syntax;
    /* Fills in a mapping that starts empty. It is asked only for what the device supports. */
    void (*map)(const Need *need, NeedMapping *mapping, void *data);
    void *data;
    /* In OpenCL C, each kernel first advances its buffers' pointers by this many bytes. */
    unsigned skipped_bytes;
} PrintTarget;

/* The name of a kernel's entry point in OpenCL C, CUDA and HIP. */
char *print_entry_name(const Kernel *kernel);

/* Appends a #line directive that gives the next line this place, if the place has a file. */
void print_line_directive(GString *source, SourceLocation where);
