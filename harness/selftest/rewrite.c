#include "harness/selftest/rewrite.h"

#include "backends/source.h"

static Binding *binding_at(const Kernel *kernel, unsigned index)
{
    return &g_array_index(kernel->bindings, Binding, index);
}

static bool is_target(const Binding *binding, FaultTarget target)
{
    /* An f16 in storage is declared as the u16 that holds it. */
    bool is_conversion = binding->kind == BIND_CONVERSION;
    Dtype to =
        is_conversion && !g_strcmp0(binding->text, "vstore_half") ? DTYPE_F16 : binding->type;
    Dtype from =
        is_conversion && !g_strcmp0(binding->text, "vload_half") ? DTYPE_F16 : binding->from;
    if (binding->kind != target.kind || binding->lanes != MAX(target.lanes, 1) ||
        (target.types && !dtype_in(to, target.types)) ||
        (target.from && !dtype_in(from, target.from)))
        return false;
    return !target.names ||
           mapping_find((BuiltinMapping[]){ { target.names, ~0U }, { 0 } }, binding);
}

bool kernel_has_binding(const Kernel *kernel, FaultTarget target)
{
    for (unsigned i = 0; i < kernel->bindings->len; i++) {
        if (is_target(binding_at(kernel, i), target))
            return true;
    }
    return false;
}

/* `call` starts at the opening parenthesis. */
static unsigned count_operands(const char *call)
{
    unsigned operands = call[1] != ')';
    for (int depth = 0; *call && (depth += (*call == '(') - (*call == ')')); call++)
        operands += depth == 1 && *call == ',';
    return operands;
}

typedef struct {
    RealDevice *device;
    const char *real;
    Dtype type;
    GArray *helpers; /* of Binding */
    bool lacks_helper;
} Expansion;

static void append_helper(Expansion *expansion, GString *text, const char *name, unsigned arity)
{
    g_autofree char *macro =
        g_strdup_printf("%s_%s%u", expansion->real, name, expansion->helpers->len);
    Binding helper = { BIND_BUILTIN,          g_intern_string(macro),
                       expansion->type,       1,
                       g_intern_string(name), arity };
    g_autoptr(GString) discarded = g_string_new(NULL);
    RealDevice *device = expansion->device;
    expansion->lacks_helper |= !device->backend->define(device->context, &helper, discarded, NULL);
    g_array_append_val(expansion->helpers, helper);
    g_string_append(text, macro);
}

static char *expand(Expansion *expansion, const char *template)
{
    Dtype type = expansion->type;
    GString *text = g_string_new(NULL);
    for (const char *at = template; *at;) {
        if (*at++ != '$') {
            g_string_append_c(text, at[-1]);
            continue;
        }
        size_t length = g_ascii_isupper(*at) ? 1 : strspn(at, G_CSET_a_2_z G_CSET_DIGITS "_");
        g_autofree char *word = g_strndup(at, length);
        at += length;
        if (*word == 'F') {
            g_string_append(text, expansion->real);
        } else if (*word == 'W') {
            g_string_append_printf(text, "%u", dtype_width(type));
        } else if (g_ascii_isupper(*word)) {
            Dtype named = *word == 'T' ? type : dtype_integer(dtype_bytes(type), false);
            g_string_append_printf(text, *at == '(' ? "CAST(%s, " : "%s",
                                   source_scalar_name(named));
            at += *at == '(';
        } else {
            append_helper(expansion, text, word, count_operands(at));
        }
    }
    return g_string_free(text, false);
}

/* The binding keeps its meaning under another name, and its own name becomes the template. */
static bool wrap(RealDevice *device, Kernel *kernel, unsigned index, const char *template)
{
    static const char *const operands[] = { "", "a", "a, b", "a, b, c", "a, b, c, d" };
    const Binding binding = *binding_at(kernel, index);
    g_autofree char *hidden = g_strconcat("REAL_", binding.macro, NULL);
    const char *suffix = binding.kind == BIND_TYPE ? "_STORE" : "";
    g_autofree char *real = g_strconcat(hidden, suffix, NULL);
    g_autoptr(GArray) helpers = g_array_new(false, false, sizeof(Binding));
    Expansion expansion = { device, real,
                            binding.kind == BIND_CONVERSION ? binding.from : binding.type,
                            helpers };
    g_autofree char *text = expand(&expansion, template);
    if (expansion.lacks_helper)
        return false;

    binding_at(kernel, index)->macro = g_intern_string(hidden);
    g_array_append_vals(kernel->bindings, helpers->data, helpers->len);
    bool is_expression = binding.kind == BIND_BUILTIN;
    g_autofree char *macro = g_strdup_printf("%s%s(%s)", binding.macro, suffix,
                                             is_expression               ? operands[binding.arity]
                                             : binding.kind == BIND_TYPE ? operands[3]
                                                                         : "r, a");
    kernel_bind_text(kernel, macro, is_expression ? "(%s)" : "{ %s; }", text);
    if (binding.kind == BIND_TYPE) {
        g_autofree char *load = g_strconcat(binding.macro, "_LOAD(a, b)", NULL);
        kernel_bind_text(kernel, binding.macro, "%s", hidden);
        kernel_bind_text(kernel, load, "%s_LOAD(a, b)", hidden);
    }
    return true;
}

static bool replace_text(const Fault *fault, Kernel *kernel)
{
    g_autoptr(GRegex) regex = g_regex_new(fault->pattern, 0, 0, NULL);
    g_autofree char *body = kernel->body;
    kernel->body = g_regex_replace(regex, body, -1, 0, fault->with, 0, NULL);
    bool changed = strcmp(body, kernel->body) != 0;
    for (unsigned i = 0; i < kernel->bindings->len; i++) {
        Binding *binding = binding_at(kernel, i);
        if (binding->kind != BIND_TEXT)
            continue;
        g_autofree char *text = g_regex_replace(regex, binding->text, -1, 0, fault->with, 0, NULL);
        changed |= strcmp(text, binding->text) != 0;
        binding->text = g_intern_string(text);
    }
    return changed;
}

bool fault_rewrites(const Fault *fault)
{
    return fault->with || fault->alter_binding || fault->alter_param;
}

bool rewrite_kernel(const Fault *fault, RealDevice *device, Kernel *kernel)
{
    if (fault->pattern)
        return replace_text(fault, kernel);
    bool changed = false;
    for (unsigned i = 0; fault->alter_param && i < kernel->params->len; i++)
        changed |= fault->alter_param(&g_array_index(kernel->params, Param, i));
    for (unsigned i = 0, own = kernel->bindings->len; !fault->alter_param && i < own; i++) {
        if (is_target(binding_at(kernel, i), fault->target))
            changed |= fault->with ? wrap(device, kernel, i, fault->with)
                                   : fault->alter_binding(binding_at(kernel, i));
    }
    return changed;
}
