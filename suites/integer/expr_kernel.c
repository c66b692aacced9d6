#include "suites/integer/expr_kernel.h"

#include "backends/device.h"

#include <inttypes.h>

static const char body[] = {
#include "suites/integer/expr_kernel.kernel.inc"
};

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

/* Returns the macro, which is bound at its first use. */
static const char *bind_once(Kernel *kernel, const char *macro, Binding binding)
{
    binding.macro = g_intern_string(macro);
    for (unsigned i = 0; i < kernel->bindings->len; i++) {
        if (strcmp(g_array_index(kernel->bindings, Binding, i).macro, macro) == 0)
            return binding.macro;
    }
    kernel_bind(kernel, binding);
    return binding.macro;
}

static void append_node(GString *text, Kernel *kernel, Dtype type, const IntExprNode *node,
                        unsigned *column)
{
    const TestedOperation *tested = node->tested;
    if (tested) {
        g_autofree char *macro = g_strconcat("OP_", tested->op->name, NULL);
        Binding binding = { BIND_BUILTIN, NULL, type, 1, tested->op->name, tested->op->arity };
        g_string_append(text, bind_once(kernel, macro, binding));
        for (unsigned k = 0; k < tested->op->arity; k++)
            g_string_append_printf(text, "%sv%u", k ? ", " : "(", node->operands[k]);
        g_string_append_c(text, ')');
        kernel->features |= tested->features;
    } else if (node->source == SOURCE_LOAD) {
        g_string_append_printf(text, "LOAD(%uu)", (*column)++);
    } else if (node->source == SOURCE_ARGUMENT) {
        g_string_append_printf(text, "given%" PRIu64, node->bits);
    } else {
        bool literal = node->source == SOURCE_LITERAL;
        g_autofree char *macro =
            g_strdup_printf("%s_%" PRIx64, literal ? "LITERAL" : "SPECIALIZED", node->bits);
        Binding binding = { literal ? BIND_LITERAL : BIND_SPECIALIZED, NULL, type,
                            .bits = node->bits };
        g_string_append(text, bind_once(kernel, macro, binding));
    }
}

Kernel *expr_kernel_build(const ExprKernel *spec, const char *name, const DeviceInfo *device)
{
    Dtype type = spec->type;
    Kernel *kernel = kernel_new(body, device_group_size(device, 64), "integer_%s", name);
    kernel->fusable = true;
    kernel->features = spec->unoptimized ? FEATURE_BIT(FEATURE_UNOPTIMIZED) : 0;
    kernel_input(kernel, "operands", type);
    kernel_output(kernel, "results", type);
    kernel_scalar(kernel, "count", DTYPE_U32);
    /* Narrow arguments are a feature of their own on Vulkan, so only their users declare them. */
    for (unsigned k = 0;
         k < SCALAR_ARGUMENTS && expr_kernel_leaves(spec, SOURCE_ARGUMENT, spec->exprs->len); k++)
        kernel_scalar(kernel, scalar_names[k], type);
    kernel_bind_type(kernel, "T", type, 1);

    /* No branch parts the exprs: a compiler would merge its arms, and the constants with them.
     * Constants go through variables, which glslang does not fold. */
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned t = 0, column = 0; t < spec->exprs->len; t++) {
        const IntExpr *expr = expr_at(spec, t);
        g_string_append(text, "\\\n    {");
        for (unsigned i = 0; i < expr->count; i++) {
            g_string_append_printf(text, " T v%u = ", i);
            append_node(text, kernel, type, &expr->nodes[i], &column);
            g_string_append_c(text, ';');
        }
        g_string_append_printf(text, " STORE(%uu, v%u); } ", t, expr->count - 1);
    }
    kernel_bind_text(kernel, "TERMS", "%s", text->str);
    return kernel;
}
