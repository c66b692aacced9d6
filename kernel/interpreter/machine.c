#include "kernel/interpreter/machine.h"

void machine_fail(Machine *machine, InterpreterError code, SourceLocation where, const char *format,
                  ...)
{
    if (machine->error)
        return;
    va_list arguments;
    va_start(arguments, format);
    machine->error = g_error_new_valist(INTERPRETER_ERROR, code, format, arguments);
    va_end(arguments);
    g_prefix_error(&machine->error, "%s:%u: ", where.file ? where.file : machine->kernel->name,
                   where.line);
}
