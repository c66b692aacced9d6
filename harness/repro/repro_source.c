#include "harness/repro/repro_source.h"

#include "suites/lib/repro_hooks.h"

void repro_add_file(ReproSource *repro, const char *name, const void *bytes, gssize size)
{
    g_hash_table_insert(repro->files, g_strdup(name),
                        g_bytes_new(bytes, size < 0 ? strlen(bytes) : (size_t)size));
}

void repro_set_flag(ReproSource *repro, const char *flag, bool is_set)
{
    if (is_set)
        g_hash_table_add(repro->flags, (char *)flag);
}

bool repro_has_flag(const ReproSource *repro, const char *flag)
{
    return g_hash_table_contains(repro->flags, flag);
}

const char *repro_identifier(ReproSource *repro, const char *wish)
{
    g_autofree char *stem = g_strconcat(g_ascii_isalpha(*wish) ? "" : "x", wish, NULL);
    char *name = g_strdup(g_strcanon(stem, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_'));
    for (unsigned number = 2; g_hash_table_contains(repro->identifiers, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s%u", stem, number);
    }
    g_hash_table_add(repro->identifiers, name);
    return name;
}

char *repro_summary(const ReproSpec *spec)
{
    const json_t *mismatch = spec->failing->trace->mismatch;
    if (!mismatch)
        return g_strdup_printf("%s: %s", status_names[spec->status], spec->failing->result->reason);
    if (member_integer(spec->failing->request, "symptom") == SYMPTOM_STRAY)
        return g_strdup_printf("a stray write changes %s", member_text(mismatch, "what"));
    const char *right = json_object_get(mismatch, "allowed") ? "allowed" : "exact";
    return g_strdup_printf(
        "%s: got %s; %s %s", member_text(mismatch, "what"), member_text(mismatch, "got"),
        spec->status == STATUS_PASS ? "portable" : "allowed", member_text(mismatch, right));
}

ReproSource *repro_source_new(ReproSpec spec)
{
    ReproSource *repro = g_new(ReproSource, 1);
    *repro = (ReproSource){
        spec,
        spec.failing->trace,
        repro_api(spec.device->backend),
        .files =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
        .flags = g_hash_table_new(g_str_hash, g_str_equal),
        .code = g_string_new(NULL),
        .data = g_string_new(NULL),
        .needs = g_string_new(NULL),
        .check = g_string_new(NULL),
        .declarations = g_string_new(NULL),
        .steps = g_string_new(NULL),
        .identifiers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .arrays = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .kernels = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .memories = g_hash_table_new(NULL, NULL),
    };
    /* With the endings that memory and values get, these would be the templates' own names. */
    static const char *const reserved[] = { "new",      "create",   "bind",        "upload",
                                            "download", "transfer", "check_value", "print_value" };
    for (size_t i = 0; i < G_N_ELEMENTS(reserved); i++)
        repro_identifier(repro, reserved[i]);
    return repro;
}

void repro_source_free(ReproSource *repro)
{
    GHashTable *const tables[] = { repro->files,  repro->flags,   repro->identifiers,
                                   repro->arrays, repro->kernels, repro->memories };
    GString *const texts[] = { repro->code,  repro->data,         repro->needs,
                               repro->check, repro->declarations, repro->steps };
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_string_free(texts[i], true);
    g_free(repro);
}
