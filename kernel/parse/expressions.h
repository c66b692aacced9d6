/* The grammar of expressions and of types, which contain each other. */
#pragma once

#include "kernel/parse/parser.h"

bool parser_sees_type(KernelParser *parser);
Type parse_type(KernelParser *parser);
/* Reads the type of a value in memory, where `bool` and a template's type may be DTYPE_BOOL. */
Type parse_stored_type(KernelParser *parser, Dtype *dtype);
/* Reads any array lengths, such as [3][4]. The first may be empty, which gives a length of 0. */
Type parse_lengths(KernelParser *parser, Type element);
/* The same where every length must be given. */
Type parse_known_lengths(KernelParser *parser, Type element);

Expr *parse_expression(KernelParser *parser);
/* An expression with no comma operator. */
Expr *parse_assignment(KernelParser *parser);
/* A value of the type, or a list in braces. An array of length 0 takes the list's length. */
Expr *parse_initializer(KernelParser *parser, Type type);
/* `what` names the constant in the message if the expression is not one. */
uint64_t parse_constant(KernelParser *parser, Type type, const char *what);
