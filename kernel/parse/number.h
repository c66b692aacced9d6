#pragma once

#include "kernel/build.h"

/* Reads a number as C or GLSL writes it. In an #if, every integer has 64 bits. */
Expr *parse_number(TreeBuilder *builder, const char *text, bool in_directive);
