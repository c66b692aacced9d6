/* What a name means in an expression, alone or with arguments. */
#pragma once

#include "kernel/parse/parser.h"

Expr *resolve_value(KernelParser *parser, const Token *token);
Expr *resolve_call(KernelParser *parser, const Token *token, Expr **arguments, unsigned count);
/* COUNT(array) and array.length(). */
Expr *resolve_length(KernelParser *parser, const Expr *array, Dtype dtype);
