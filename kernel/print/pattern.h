/* Fills in the patterns that target.h describes. */
#pragma once

#include "kernel/print/printer.h"

typedef struct {
    Type type;           /* $T */
    const Operation *op; /* or NULL */
    Code operands[MAX_ARITY];
    Type second_type, result_type; /* of $X and $Y */
    Code second, result; /* each is declared when the pattern first names it, unless it is given */
} PatternValues;

Code print_pattern(Printer *printer, const char *pattern, PatternValues *values);

/* Asks the target for a mapping, and adds its extension and its helpers to the file. */
NeedMapping printer_map(Printer *printer, const Need *need);

/* False if the pattern may evaluate the operand twice, or not at all. */
bool pattern_evaluates_once(const char *pattern, unsigned operand);
