#include "kernel/print/print.h"

#include "kernel/print/printer.h"

static Printer *printer_new(const PrintTarget *target, GHashTable *own_words)
{
    Printer printer = {
        .target = target,
        .syntax = target->syntax,
        .strings = g_string_chunk_new(1 << 16),
        .extensions = g_ptr_array_new(),
        .helpers = g_ptr_array_new(),
        .source = g_string_new(NULL),
        .own_words = own_words,
        .used_names = g_hash_table_new(g_str_hash, g_str_equal),
        .visible = g_hash_table_new(g_str_hash, g_str_equal),
        .scoped = g_ptr_array_new(),
        .names = g_hash_table_new(NULL, NULL),
        .wrapped_arrays = g_hash_table_new(NULL, NULL),
        .forwarded = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .temporaries = g_ptr_array_new(),
    };
    return g_memdup2(&printer, sizeof printer);
}

static void printer_free(Printer *printer)
{
    g_string_chunk_free(printer->strings);
    g_ptr_array_unref(printer->extensions);
    g_ptr_array_unref(printer->helpers);
    g_string_free(printer->source, true);
    g_hash_table_unref(printer->used_names);
    g_hash_table_unref(printer->visible);
    g_ptr_array_unref(printer->scoped);
    g_hash_table_unref(printer->names);
    g_hash_table_unref(printer->wrapped_arrays);
    g_hash_table_unref(printer->forwarded);
    g_ptr_array_unref(printer->temporaries);
    g_free(printer);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Printer, printer_free)

static void print_kernel(Printer *printer, const Kernel *kernel)
{
    unsigned scope = printer_open_scope(printer);
    g_autofree const char **names = g_new(const char *, kernel->params->len + 1);
    for (unsigned i = 0; i < kernel->params->len; i++)
        names[i] = printer_local_name(printer, kernel_param(kernel, i)->name);
    printer->kernel = kernel;
    printer->param_names = names;
    if (printer->source->len)
        g_string_append_c(printer->source, '\n');
    printer->syntax->entry_point(printer);
    printer->param_names = NULL;
    printer_close_scope(printer, scope);
}

static gboolean is_in(void *name, void *value G_GNUC_UNUSED, void *words)
{
    return g_hash_table_contains(words, name);
}

static char *whole_file(const Printer *printer)
{
    const Syntax *syntax = printer->syntax;
    GString *file = g_string_new(syntax->heading);
    for (unsigned i = 0; i < printer->extensions->len; i++)
        g_string_append_printf(file, "%s%s%s\n", syntax->before_extension,
                               (char *)printer->extensions->pdata[i], syntax->after_extension);
    if (file->len)
        g_string_append_c(file, '\n');
    for (unsigned i = 0; i < printer->helpers->len; i++)
        g_string_append_printf(file, "%s\n\n", (char *)printer->helpers->pdata[i]);
    return g_string_free(g_string_append(file, printer->source->str), false);
}

/* A variable may turn out to hide a builtin that is called later. The kernels are then printed
 * again, and this time all of the printer's own words are known from the start. */
char *print_kernels(const PrintTarget *target, const GPtrArray *kernels, GPtrArray *extensions)
{
    g_autoptr(GHashTable) own_words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (;;) {
        g_autoptr(Printer) printer = printer_new(target, own_words);
        for (unsigned i = 0; i < kernels->len; i++)
            print_kernel(printer, kernels->pdata[i]);
        if (g_hash_table_find(printer->used_names, is_in, own_words))
            continue;
        if (extensions)
            g_ptr_array_extend(extensions, printer->extensions, NULL, NULL);
        return whole_file(printer);
    }
}
