#include "suites/user/amber/names.h"

static const char *const kind_names[NAMED_COUNT] = { "buffer", "shader", "pipeline",
                                                     "virtual file" };

void *amber_scan_named(AmberReader *reader, NamedKind kind)
{
    Scanner *scanner = reader->scanner;
    g_autofree char *what = g_strdup_printf("the %s's name", kind_names[kind]);
    const char *name = scan_word(scanner, what);
    void *item = g_hash_table_lookup(reader->names[kind], name);
    if (!item && scan_goes_on(scanner)) {
        g_autofree const char **valid =
            (const char **)g_hash_table_get_keys_as_array(reader->names[kind], NULL);
        refuse_word(scanner->reader, scanner->line, kind_names[kind], name, valid);
    }
    return scan_goes_on(scanner) ? item : NULL;
}

void amber_give_name(AmberReader *reader, NamedKind kind, const char *name, void *item)
{
    if (!g_hash_table_insert(reader->names[kind], (char *)name, item))
        scan_refuse(reader->scanner, "there is already a %s '%.80s'", kind_names[kind], name);
}
