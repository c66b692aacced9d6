/* Statements and functions, as the languages of the C family share them. */
#pragma once

#include "kernel/print/printer.h"

/* The indented lines of a function's body. They start with the declarations of the thread ids and
 * the temporary variables that it uses. */
const char *print_body(Printer *printer, const Stmt *list, unsigned depth);
/* A function's definition, which ends with an empty line. */
const char *print_function(Printer *printer, const Function *function, unsigned depth);

/* The lines between the braces of the entry point. The functions that it calls are appended to the
 * source. */
const char *print_entry_body(Printer *printer);

/* The type of a kernel's PARAM_STRUCT. */
Type printer_param_type(const Printer *printer, unsigned index);
