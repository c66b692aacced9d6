#include "kernel/template.h"

#include <inttypes.h>

enum { MAX_NAME = 80, HASH_DIGITS = 12 };

/* An argument's type is left out if it is the last one that the name shows. */
static void append_type(GString *name, const TemplateArg *arg, const TemplateArg **shown)
{
    if (arg->kind == ARG_TYPE || !*shown || (*shown)->type != arg->type ||
        (*shown)->lanes != arg->lanes) {
        g_string_append_printf(name, "_%s", dtypes[arg->type].name);
        if (arg->lanes > 1)
            g_string_append_printf(name, "x%u", arg->lanes);
    }
    *shown = arg;
}

static void append_argument(GString *name, const TemplateArg *arg, const TemplateArg **shown)
{
    g_autofree char *text = NULL;
    switch (arg->kind) {
    case ARG_NONE:
        g_string_append_printf(name, "_no%s", arg->name);
        return;
    case ARG_TYPE:
        break;
    case ARG_OPERATION:
        g_string_append_printf(name, "_%s", arg->operation->name);
        break;
    case ARG_LITERAL:
    case ARG_SPECIALIZED:
        g_string_append_printf(name, "_%s%#" PRIx64, arg->kind == ARG_LITERAL ? "" : "spec",
                               arg->bits);
        break;
    case ARG_LIMIT:
        g_string_append_printf(name, "_%s", limit_names[arg->limit]);
        break;
    case ARG_INTEGER:
        g_string_append_printf(name, "_%s%" PRIu64, arg->name, arg->bits);
        return;
    case ARG_TRUTH:
        if (arg->bits)
            g_string_append_printf(name, "_%s", arg->name);
        return;
    case ARG_IMAGE:
        g_string_append_printf(name, "_image%d%d%d", arg->access - PARAM_SAMPLED_IMAGE, arg->texels,
                               arg->address);
        return;
    case ARG_CONVERSION:
        text = conversion_name(&arg->conversion);
        g_string_append_printf(name, "_%s", text);
        return;
    case ARG_TEXT:
        text = g_compute_checksum_for_string(G_CHECKSUM_SHA1, arg->text, -1);
        g_string_append_printf(name, "_%.*s", HASH_DIGITS, text);
        return;
    }
    append_type(name, arg, shown);
}

char *template_instance_name(const char *path, const char *template_name, unsigned group_size,
                             const TemplateArg *args)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *suite = g_path_get_basename(folder);
    GString *name = g_string_new(template_name);
    if (!g_str_has_prefix(template_name, suite) && g_ascii_isalpha(*suite))
        g_string_prepend(g_string_prepend_c(name, '_'), suite);
    const TemplateArg *shown = NULL;
    for (; args && args->name; args++)
        append_argument(name, args, &shown);
    g_string_append_printf(name, "_g%u", group_size);
    if (name->len > MAX_NAME) {
        g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, name->str, -1);
        g_string_truncate(name, MAX_NAME - HASH_DIGITS - 1);
        g_string_append_printf(name, "_%.*s", HASH_DIGITS, hash);
    }
    g_strcanon(g_string_ascii_down(name)->str, G_CSET_a_2_z G_CSET_DIGITS, '_');
    return g_string_free(name, false);
}
