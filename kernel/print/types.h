/* Types, declarations and literals. Naming a type adds to the file whatever the type needs. */
#pragma once

#include "kernel/print/printer.h"

const char *print_type(Printer *printer, Type type);
const char *print_dtype(Printer *printer, Dtype dtype);
/* A name with its array lengths, as in "rows[2][3]". `type` becomes what stands before it. */
const char *print_declarator(Printer *printer, Type *type, const char *name);
const char *print_declaration(Printer *printer, Type type, const char *name);
const char *print_member_name(Printer *printer, const Struct *structure, unsigned member);
/* Defines a struct that has one member, unless it is defined already. Returns the name. */
const char *print_wrapper(Printer *printer, const char *name, const char *attribute,
                          const char *member);

/* C cannot copy an array, so each array type of which the tree copies a value is wrapped in a
 * struct. The struct's member is named `at`. */
void printer_find_wrapped_arrays(Printer *printer, Tree *tree);
bool printer_wraps(const Printer *printer, Type type);

/* Declares a variable at the top of the current function. */
Code print_temporary(Printer *printer, Type type);

Code print_constructor_call(Printer *printer, Type type, const char *parts);
Code print_cast(Printer *printer, Type type, Code value);
Code print_number(Printer *printer, Dtype dtype, uint64_t bits);
Code print_literal(Printer *printer, const Expr *literal);
