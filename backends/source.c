#include "backends/source.h"

#include <inttypes.h>

const BuiltinMapping *mapping_find(const BuiltinMapping *table, const Binding *binding)
{
    for (; table->names; table++) {
        g_auto(GStrv) names = g_strsplit(table->names, " ", -1);
        if (dtype_in(binding->type, table->types) &&
            g_strv_contains((const char *const *)names, binding->text))
            return table;
    }
    return NULL;
}

void source_define_builtin(GString *source, const Binding *binding, const char *template,
                           const char *const *replacements)
{
    static const char *const argument_lists[] = { "", "a", "a, b", "a, b, c", "a, b, c, d" };
    static const char *const symbols[][2] = {
        { "add", "+" },  { "sub", "-" },  { "mul", "*" }, { "div", "/" },
        { "rem", "%" },  { "and", "&" },  { "or", "|" },  { "xor", "^" },
        { "shl", "<<" }, { "shr", ">>" }, { "not", "~" }, { "neg", "-" },
    };
    g_autoptr(GString) text = g_string_new(template);
    for (; replacements && *replacements; replacements += 2)
        g_string_replace(text, replacements[0], replacements[1], 0);
    for (size_t i = 0; i < G_N_ELEMENTS(symbols); i++) {
        if (strcmp(binding->text, symbols[i][0]) == 0)
            g_string_replace(text, "$O", symbols[i][1], 0);
    }
    const char *last_word = strrchr(binding->text, '_');
    g_string_replace(text, "$K", last_word ? last_word + 1 : binding->text, 0);
    g_string_replace(text, "$F", binding->text, 0);
    g_string_replace(text, "$A", argument_lists[binding->arity], 0);
    g_string_append_printf(source, "#define %s(%s) (%s)\n", binding->macro,
                           argument_lists[binding->arity], text->str);
}

void source_c_literal(GString *source, Dtype type, uint64_t bits, const char *suffix)
{
    int64_t value = dtype_extend(type, bits);
    if (dtype_is_float(type))
        g_string_append_printf(source, "%a%s", dtype_decode(type, bits), suffix);
    else if (!dtype_in(type, TYPES_SIGNED))
        g_string_append_printf(source, "%" PRIu64 "%s", bits, suffix);
    else if (bits == dtype_limit(type, LIMIT_LOWEST))
        /* C has no negative literals, and this magnitude does not fit the type. */
        g_string_append_printf(source, "(%" PRId64 "%s - 1)", value + 1, suffix);
    else
        g_string_append_printf(source, "%" PRId64 "%s", value, suffix);
}

void source_define_c_literal(GString *source, const Binding *binding, const char *type,
                             const char *suffix)
{
    g_string_append_printf(source, "#define %s ((%s)", binding->macro, type);
    source_c_literal(source, binding->type, binding->bits, suffix);
    g_string_append(source, ")\n");
}

void source_define_scalar_type(GString *source, const char *macro, const char *type)
{
    g_string_append_printf(source,
                           "#define %s %s\n#define %s_LOAD(array, i) array[i]\n"
                           "#define %s_STORE(array, i, v) array[i] = (v)\n",
                           macro, type, macro, macro);
}

const char *source_scalar_name(Dtype type)
{
    return dtypes[type == DTYPE_BOOL ? DTYPE_U8 : type].name;
}

static bool has_slot_type(const Kernel *kernel, const Param *param)
{
    return kernel->arg_layout.slots && param->kind == PARAM_SCALAR;
}

void source_c_argument_types(GString *source, const Kernel *kernel)
{
    g_autofree char *entry = source_entry_name(kernel);
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        if (has_slot_type(kernel, param)) {
            g_string_append_printf(source, "typedef struct __attribute__((aligned(8))) { %s value;",
                                   source_scalar_name(param->type));
        } else if (param->kind == PARAM_WORDS) {
            g_string_append_printf(source, "typedef struct { u32 words[%u];", param->count);
        } else if (param->kind == PARAM_STRUCT) {
            g_string_append(source, "typedef struct {");
            for (unsigned m = 0; m < param->count; m++)
                g_string_append_printf(source, " %s m%u;", source_scalar_name(param->members[m]),
                                       m);
        } else {
            continue;
        }
        g_string_append_printf(source, " } %s_%s;\n", entry, param->name);
    }
}

void source_c_params(GString *source, GString *opening, const Kernel *kernel, const CSyntax *syntax)
{
    g_autofree char *entry = source_entry_name(kernel);
    const char *separator = "";
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        const char *type = source_scalar_name(param->type), *name = param->name;
        if (param->kind == PARAM_SHARED) {
            g_string_append_printf(opening, "%s%s %s[%u];\n", syntax->shared_qualifier, type, name,
                                   param->count);
            continue;
        }
        g_string_append(source, separator);
        separator = ", ";
        if (param_is_buffer(param)) {
            g_string_append_printf(source, "%s%s%s *%s", syntax->buffer_qualifier,
                                   param->kind == PARAM_INPUT ? "const " : "", type, name);
            if (syntax->skips_guard)
                g_string_append_printf(opening, "%s += %u;\n", name,
                                       BUFFER_GUARD / dtype_bytes(param->type));
        } else if (param_is_image(param)) {
            syntax->declare_image(source, opening, param);
        } else if (has_slot_type(kernel, param)) {
            g_string_append_printf(source, "%s_%s %s_slot", entry, name, name);
            g_string_append_printf(opening, "%s %s = %s_slot.value;\n", type, name, name);
        } else if (param->kind == PARAM_SCALAR) {
            g_string_append_printf(source, "%s %s", type, name);
        } else {
            g_string_append_printf(source, "%s_%s %s", entry, name, name);
        }
    }
}

static void append_undefines(GString *source, const char *text)
{
    for (const char *at = text; (at = strstr(at, "#define "));) {
        at += strlen("#define ");
        g_string_append_printf(source, "#undef %.*s\n", (int)strcspn(at, "( \n"), at);
    }
}

static void append_section(GString *source, const Kernel *kernel, Context *context, Define *define)
{
    g_autoptr(GString) section = g_string_new(NULL);
    for (unsigned i = 0; i < kernel->bindings->len; i++) {
        const Binding *binding = &g_array_index(kernel->bindings, Binding, i);
        if (binding->kind == BIND_TEXT)
            g_string_append_printf(section, "#define %s %s\n", binding->macro, binding->text);
        else
            define(context, binding, section, NULL);
    }
    source_mark_origin(section, kernel->origin, 0);
    g_string_append(section, kernel->body);
    if (kernel->origin.file)
        g_string_append(section, "\n#line 1 \"(generated)\"\n");
    g_string_append(source, section->str);
    append_undefines(source, section->str);
}

/* Separate `if` statements keep every section at the same depth. In a chain of `else if`, each
 * would be nested in all the earlier ones, and a driver's bug in deep nesting would be blamed on
 * the last cases of a batch. A `switch` is no better, because rusticl turns it into such a chain.
 */
static void append_sections(GString *source, const GPtrArray *sections, Context *context,
                            Define *define)
{
    for (unsigned i = 0; i < sections->len; i++) {
        const Kernel *section = sections->pdata[i];
        g_string_append_printf(source, "if (gc_section == %uu) { /* %s */\n", i, section->name);
        append_section(source, section, context, define);
        g_string_append(source, "}\n");
    }
}

void source_body(GString *source, const char *opening, const Kernel *kernel, Context *context,
                 Define *define)
{
    g_string_append_printf(source, "{\n%s#define GROUP_SIZE %uu\n", opening, kernel->group_size);
    if (kernel->sections)
        append_sections(source, kernel->sections, context, define);
    else
        append_section(source, kernel, context, define);
    append_undefines(source, opening);
    g_string_append(source, "#undef GROUP_SIZE\n}\n\n");
}

unsigned source_types(const Kernel *kernel)
{
    unsigned types = 0;
    for (unsigned i = 0; i < kernel->params->len; i++)
        types |= param_types(kernel_param(kernel, i));
    for (unsigned i = 0; i < kernel->bindings->len; i++) {
        const Binding *binding = &g_array_index(kernel->bindings, Binding, i);
        if (binding->kind != BIND_TEXT)
            types |= DTYPE_BIT(binding->type);
    }
    for (unsigned i = 0; kernel->sections && i < kernel->sections->len; i++)
        types |= source_types(kernel->sections->pdata[i]);
    return types;
}

unsigned source_features(const GPtrArray *kernels)
{
    unsigned features = 0;
    for (unsigned i = 0; i < kernels->len; i++)
        features |= kernel_features(kernels->pdata[i]);
    return features;
}

void source_mark_origin(GString *source, SourceLocation origin, unsigned skipped)
{
    if (!origin.file)
        return;
    g_string_append_printf(source, "#line %u \"", MAX(origin.line, 1) + skipped);
    /* The languages do not agree on escapes. */
    for (const char *at = origin.file; *at; at++)
        g_string_append_c(source, g_ascii_iscntrl(*at) || strchr("\"\\?", *at) ? '_' : *at);
    g_string_append(source, "\"\n");
}

void source_list(CompileUnit *unit, Context *context, char *(*write)(Context *, const GPtrArray *))
{
    for (unsigned i = 0; i < unit->kernels->len; i++) {
        const Kernel *kernel = unit->kernels->pdata[i];
        g_ptr_array_add(unit->entries, kernel->native ? g_strdup(kernel->native->entry)
                                                      : source_entry_name(kernel));
    }
    const Kernel *first = unit->kernels->pdata[0];
    if (!first->native) {
        unit->source = write(context, unit->kernels);
        return;
    }
    GString *source = g_string_new(NULL);
    source_mark_origin(source, first->origin, 0);
    unit->source = g_string_free(g_string_append(source, first->native->code), false);
    for (const char *const *option = first->native->options; *option; option++)
        g_ptr_array_add(unit->options, g_strdup(*option));
}

char *source_entry_name(const Kernel *kernel)
{
    return g_strcanon(g_strdup(kernel->name), G_CSET_a_2_z G_CSET_DIGITS, '_');
}
