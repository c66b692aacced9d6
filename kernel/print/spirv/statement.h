/* Prints statements as SPIR-V's structured control flow. */
#pragma once

#include "kernel/print/spirv/printer.h"

/* Stops at the first statement that control cannot reach. */
void spirv_statements(SpirvPrinter *printer, const Stmt *list);
void spirv_if(SpirvPrinter *printer, SpirvId condition, const Stmt *body, const Stmt *otherwise);
/* Gives a local variable or a function's parameter its storage, and its value unless that is 0. */
void spirv_declare_variable(SpirvPrinter *printer, const Variable *variable, SpirvId value);
