/* The grammar of statements, declarations and functions. */
#pragma once

#include "kernel/parse/parser.h"

/* Reads a function, a struct or a constant. */
void parse_definition(KernelParser *parser);

/* Reads the statements of a kernel, up to a closing brace or the end of the text. */
Stmt *parse_kernel_body(KernelParser *parser);

/* Reads the `(condition)` of a `static if`. */
bool parse_static_condition(KernelParser *parser);
