#include "kernel/print/target.h"

char *print_entry_name(const Kernel *kernel)
{
    return g_strcanon(g_strdup(kernel->name), G_CSET_a_2_z G_CSET_DIGITS, '_');
}

void print_line_directive(GString *source, SourceLocation where)
{
    if (!where.file)
        return;
    g_string_append_printf(source, "#line %u \"", MAX(where.line, 1));
    /* The languages do not agree on escapes. */
    for (const char *at = where.file; *at; at++)
        g_string_append_c(source, g_ascii_iscntrl(*at) || strchr("\"\\?", *at) ? '_' : *at);
    g_string_append(source, "\"\n");
}
