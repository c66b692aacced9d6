#include "suites/integer/expr_kernel.h"

#include "backends/device.h"
#include "kernel/parse.h"

#include <inttypes.h>

const char *const scalar_names[SCALAR_ARGUMENTS] = { "given0", "given1", "given2", "given3" };

ExprKernel *expr_kernel_new(Dtype type)
{
    ExprKernel spec = { type, g_array_new(false, false, sizeof(IntExpr)),
                        g_array_new(false, false, sizeof(ScalarArguments)) };
    return g_memdup2(&spec, sizeof spec);
}

void expr_kernel_free(ExprKernel *spec)
{
    g_array_unref(spec->exprs);
    g_array_unref(spec->launches);
    g_free(spec);
}

void expr_kernel_offer(ExprKernel *spec, const IntExpr *expr)
{
    uint64_t values[INT_EXPR_MAX_NODES];
    for (unsigned i = 0; i < spec->launches->len; i++) {
        if (!int_expr_evaluate_fallback(expr, spec->type,
                                        &g_array_index(spec->launches, ScalarArguments, i), values))
            return;
    }
    g_array_append_vals(spec->exprs, expr, 1);
}

size_t expr_kernel_leaves(const ExprKernel *spec, OperandSource source, size_t exprs)
{
    size_t count = 0;
    for (size_t e = 0; e < exprs; e++) {
        for (unsigned i = 0; i < expr_at(spec, e)->count; i++)
            count += node_is(&expr_at(spec, e)->nodes[i], source);
    }
    return count;
}

/* A template as it is being written. */
typedef struct {
    Dtype type;
    GString *body;
    GArray *args; /* of TemplateArg */
    unsigned loads, features;
} ExprWriter;

/* Returns the name of the template argument for a constant, which is added at its first use. */
static const char *constant_name(ExprWriter *writer, const IntExprNode *node)
{
    bool is_literal = node->source == SOURCE_LITERAL;
    g_autofree char *text =
        g_strdup_printf("%s_%" PRIx64, is_literal ? "LITERAL" : "SPECIALIZED", node->bits);
    const char *name = g_intern_string(text);
    for (unsigned i = 0; i < writer->args->len; i++) {
        if (g_array_index(writer->args, TemplateArg, i).name == name)
            return name;
    }
    TemplateArg arg = (is_literal ? arg_literal : arg_specialized)(name, writer->type, node->bits);
    g_array_append_val(writer->args, arg);
    return name;
}

static void write_node(ExprWriter *writer, const IntExprNode *node)
{
    GString *body = writer->body;
    if (node->tested) {
        g_string_append(body, node->tested->op->name);
        for (unsigned k = 0; k < node->tested->op->arity; k++)
            g_string_append_printf(body, "%sv%u", k ? ", " : "(", node->operands[k]);
        g_string_append_c(body, ')');
        writer->features |= node->tested->features;
    } else if (node->source == SOURCE_LOAD) {
        g_string_append_printf(body, "operands[%uu * count + GID]", writer->loads++);
    } else {
        g_string_append(body, node->source == SOURCE_ARGUMENT ? scalar_names[node->bits]
                                                              : constant_name(writer, node));
    }
}

/* No branch lies between the expressions, because a compiler would merge its arms and their
 * constants. Each node gets a variable, so that a front end does not fold the constants before the
 * driver sees them. */
static void write_exprs(ExprWriter *writer, const ExprKernel *spec)
{
    for (unsigned e = 0; e < spec->exprs->len; e++) {
        const IntExpr *expr = expr_at(spec, e);
        g_string_append(writer->body, "{\n");
        for (unsigned i = 0; i < expr->count; i++) {
            g_string_append_printf(writer->body, "T v%u = ", i);
            write_node(writer, &expr->nodes[i]);
            g_string_append(writer->body, ";\n");
        }
        g_string_append_printf(writer->body, "results[%uu * count + GID] = v%u;\n}\n", e,
                               expr->count - 1);
    }
}

Kernel *expr_kernel_build(const ExprKernel *spec, const char *name, const DeviceInfo *device)
{
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GArray) args = g_array_new(true, false, sizeof(TemplateArg));
    const TemplateArg type = arg_type("T", spec->type);
    ExprWriter writer = { spec->type, body, g_array_append_val(args, type) };
    write_exprs(&writer, spec);

    g_autofree char *template_name = g_strdelimit(g_strdup(name), ".", '_');
    g_autoptr(GString) text = g_string_new("kernel ");
    g_string_append(text, template_name);
    for (unsigned i = 0; i < args->len; i++)
        g_string_append_printf(text, "%s%s", i ? ", " : "<",
                               g_array_index(args, TemplateArg, i).name);
    g_string_append(text, ">(in T operands[], out T results[], u32 count");
    /* A device may lack narrow arguments, so only the kernels that use them declare them. */
    bool has_arguments = expr_kernel_leaves(spec, SOURCE_ARGUMENT, spec->exprs->len) > 0;
    for (unsigned k = 0; has_arguments && k < SCALAR_ARGUMENTS; k++)
        g_string_append_printf(text, ", T %s", scalar_names[k]);
    g_string_append_printf(text, ")\n{\nif (GID < count) {\n%s}\n}\n", body->str);

    Kernel *kernel =
        kernel_instantiate(&(KernelFile){ "suites/integer/(generated)", text->str }, template_name,
                           device_group_size(device, 64), (const TemplateArg *)args->data);
    kernel->fusable = true;
    kernel->features |=
        writer.features | (spec->unoptimized ? FEATURE_BIT(FEATURE_UNOPTIMIZED) : 0);
    return kernel;
}
