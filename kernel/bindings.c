/* Parses a kernel that was built from parameters, bindings and a body. */
#include "kernel/parse.h"

typedef struct {
    GArray *args;
    GStringChunk *strings;
} ArgList;

static void add_macro(ArgList *list, const char *prefix, const char *signature, char *text)
{
    g_autofree char *name = g_strconcat(prefix, signature, NULL);
    TemplateArg arg = arg_text(g_string_chunk_insert(list->strings, name),
                               g_string_chunk_insert(list->strings, text));
    g_array_append_val(list->args, arg);
    g_free(text);
}

static bool reads_spare(const Kernel *kernel)
{
    for (unsigned i = 0; i < kernel->bindings->len; i++) {
        const Binding *binding = &g_array_index(kernel->bindings, Binding, i);
        if (binding->kind == BIND_TEXT && strstr(binding->text, "gc_spare_"))
            return true;
    }
    return false;
}

static void add_binding(ArgList *list, GString *body, const Kernel *kernel, const Binding *binding)
{
    const char *macro = binding->macro;
    TemplateArg arg = { macro,          ARG_TYPE,      binding->type,
                        binding->lanes, binding->bits, binding->limit };
    switch (binding->kind) {
    case BIND_TEXT:
        arg = arg_text(macro, binding->text);
        break;
    case BIND_TYPE:
        add_macro(list, macro, "_LOAD(a, i)", g_strdup_printf("LOAD(%s, a, i)", macro));
        add_macro(list, macro, "_STORE(a, i, v)", g_strdup("STORE(a, i, v)"));
        break;
    case BIND_BUILTIN:
        arg.kind = ARG_OPERATION;
        arg.operation = operation_find(binding->text);
        g_assert(arg.operation);
        if (arg.operation->second_result && reads_spare(kernel)) {
            const char *operands = binding->arity == 1 ? "a" : "a, b";
            g_autofree char *signature = g_strdup_printf("(%s)", operands);
            Dtype second = operation_result_type(arg.operation->second_result, binding->type);
            g_string_append_printf(body, "%s gc_spare_%s; ", dtypes[second].name, macro);
            add_macro(list, macro, signature,
                      g_strdup_printf("%s(%s, gc_spare_%s)", macro, operands, macro));
        }
        break;
    case BIND_LITERAL:
        arg.kind = ARG_LITERAL;
        break;
    case BIND_SPECIALIZED:
        arg.kind = ARG_SPECIALIZED;
        break;
    case BIND_LIMIT:
        arg.kind = ARG_LIMIT;
        break;
    case BIND_ASSERT:
        arg = arg_text(macro, "static_assert");
        break;
    case BIND_CONVERSION:
        arg = arg_conversion(macro, (Conversion){ binding->from, binding->type, binding->rounding,
                                                  binding->saturates, binding->text != NULL });
        if (binding->text)
            *(binding->type == DTYPE_U16 ? &arg.conversion.to : &arg.conversion.from) = DTYPE_F16;
        add_macro(list, macro, "(r, a)", g_strdup_printf("r = %s(a)", macro));
        break;
    }
    g_array_append_val(list->args, arg);
}

struct Tree *kernel_tree(const Kernel *kernel, GError **error)
{
    for (unsigned i = 0; kernel->sections && i < kernel->sections->len; i++) {
        if (!kernel_tree(kernel->sections->pdata[i], error))
            return NULL;
    }
    if (kernel->tree)
        return kernel->tree;
    g_autoptr(GArray) args = g_array_new(true, false, sizeof(TemplateArg));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(256);
    g_autoptr(GString) body = g_string_new(NULL);
    ArgList list = { args, strings };
    for (unsigned i = 0; i < kernel->bindings->len; i++)
        add_binding(&list, body, kernel, &g_array_index(kernel->bindings, Binding, i));
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const char *name = kernel_param(kernel, i)->name;
        if (!param_is_image(kernel_param(kernel, i)))
            continue;
        add_macro(&list, name, "_READ(i, j)", g_strdup_printf("READ_IMAGE(%s, i, j)", name));
        add_macro(&list, name, "_WRITE(i, j, v)",
                  g_strdup_printf("WRITE_IMAGE(%s, i, j, v)", name));
    }
    const TemplateArg prelude[] = { arg_text("WORD(block, i)", "block[i]"),
                                    arg_text("TEXEL", "f32x4"), arg_text("MAKE_TEXEL", "f32x4") };
    g_array_append_vals(args, prelude, G_N_ELEMENTS(prelude));
    g_string_append(body, kernel->body);
    kernel_parse_body((Kernel *)kernel, body->str, (TemplateArg *)args->data, NULL, error);
    return kernel->tree;
}
