#include "suites/math/kernels.h"

#include "suites/lib/sweep.h"
#include "suites/math/cases.h"

#include <math.h>

static const char both_body[] = {
#include "suites/math/both_results.kernel.inc"
};

static const char apply_body[] = {
#include "suites/math/apply.kernel.inc"
};

static const char via_body[] = {
#include "suites/math/via.kernel.inc"
};

static const char *const math_operand_names[MAX_OPERANDS] = { "first", "second", "third" };

/* For each operand: the variable that it is loaded into, its type, and what the builtin is given.
 */
static const char *const variables[MAX_OPERANDS] = { "x", "y", "z" };
static const char *const type_macros[MAX_OPERANDS] = { "T", "SECOND", "THIRD" };
static const char *const value_macros[MAX_OPERANDS] = { "X", "Y", "Z" };

/* Whether the languages with vector math have a form of the operator with a scalar here. */
static bool takes_scalar(const Operation *op, unsigned operand)
{
    return operation_in(op, OPS(OP_ADD, OP_SUB, OP_MUL, OP_DIV)) ||
           (operand > 0 &&
            operation_in(op, OPS(OP_CLAMP, OP_FMAX, OP_FMIN, OP_LDEXP, OP_MAX, OP_MIN)));
}

static void bind_operand(Kernel *kernel, const MathCase *test, const Operation *op, unsigned k,
                         const MathLiteral *literal)
{
    Dtype type = operation_operand_type(op, test->type, k);
    const char *macro = value_macros[k];
    kernel_input(kernel, math_operand_names[k], type);
    kernel_bind_type(kernel, type_macros[k], type, test->lanes);
    if (literal && literal->operand == k) {
        kernel_bind(kernel, (Binding){ BIND_LITERAL, "LITERAL", type, .bits = literal->bits });
        kernel_bind_builtin(kernel, "SPLAT", "splat", 1, type, test->lanes);
        kernel_bind_text(kernel, macro, "SPLAT(LITERAL)");
    } else if (test->scalars >> k & 1) {
        g_autofree char *spread = g_strconcat(macro, "_SPREAD", NULL);
        kernel_bind_builtin(kernel, spread, takes_scalar(op, k) ? "scalar" : "splat", 1, type,
                            test->lanes);
        kernel_bind_text(kernel, macro, "%s(%s[GID * %uu])", spread, math_operand_names[k],
                         test->lanes);
    } else if (test->variant == VARIANT_INTEGERS) {
        kernel_bind_text(kernel, macro, "CAST(f32, %s)", variables[k]);
    } else {
        kernel_bind_text(kernel, macro, "%s",
                         variables[test->variant == VARIANT_SAME && k == 1 ? 0 : k]);
    }
}

static Dtype stored_type(Dtype type)
{
    return dtype_is_float(type) ? dtype_integer(dtype_bytes(type), false) : type;
}

static void bind_format(Kernel *kernel, const MathCase *test, const Operation *op)
{
    const DtypeInfo *info = &dtypes[test->type];
    unsigned floats = op->arity - !!(op->flags & OPERATION_INTEGER_LAST);
    for (unsigned k = 0; k < op->arity; k++) {
        kernel_input(kernel, math_operand_names[k],
                     stored_type(operation_operand_type(op, test->type, k)));
        if (k < floats)
            kernel_bind_text(kernel, value_macros[k], "FROM_BITS(words[%u])", k);
        else
            kernel_bind_text(kernel, value_macros[k], "%s[GID]", math_operand_names[k]);
    }
    kernel_bind_type(kernel, "STORED", stored_type(test->type), 1);
    kernel_bind_builtin(kernel, "AS_BITS", "as_bits", 1, DTYPE_F32, 1);
    kernel_bind_builtin(kernel, "FROM_BITS", "from_bits", 1, DTYPE_F32, 1);
    kernel_bind_text(kernel, "FLOATS", "%u", floats);
    kernel_bind_text(kernel, "NARROWS", "%d", operation_result_type(op, test->type) == test->type);
    kernel_bind_text(kernel, "HAS_INFINITY", "%d", info->specials == SPECIALS_IEEE);
    kernel_bind_text(kernel, "HAS_ONE_ZERO", "%d", info->specials == SPECIALS_FNUZ);
    kernel_bind_text(kernel, "SIGN", "%uu", (unsigned)dtype_sign_bit(test->type));
    kernel_bind_text(kernel, "LARGEST", "%uu", (unsigned)info->max_bits);
    kernel_bind_text(kernel, "NAN_BITS", "%uu",
                     (unsigned)dtype_encode(test->type, NAN, ROUND_NEAREST_EVEN));
    kernel_bind_text(kernel, "DROPPED", "%du", 24 - info->precision);
    kernel_bind_text(kernel, "LOWEST_FIELD", "%du", 127 + info->min_exponent);
}

static Kernel *make_kernel(const MathCase *test, const DeviceInfo *device,
                           const MathLiteral *literal, unsigned number)
{
    const Operation *op = test->function;
    bool via = test->variant == VARIANT_VIA_F32;
    Dtype computed = math_computed_type(test), result = operation_result_type(op, computed);
    g_autofree char *tag =
        test->variant == VARIANT_PLAIN
            ? g_strdup("")
            : g_strdup_printf("_variant%d_%u", test->variant, number + test->scalars);
    bool is_swept = test->coverage == COVERAGE_SWEPT;
    unsigned group_size =
        device_group_size(device, is_swept && test->lanes == 1 ? SWEEP_GROUP_SIZE : 64);
    Kernel *kernel = kernel_new(via ? via_body : apply_body, group_size, "math_%s_%s_v%u%s",
                                op->name, dtypes[test->type].name, test->lanes, tag);
    kernel->fusable = true;
    kernel->emulated = via;
    if (is_swept)
        kernel_bind_text(kernel, "SWEPT", "1");
    if (test->variant == VARIANT_FAST) {
        kernel->features |= FEATURE_BIT(FEATURE_FAST_MATH);
        kernel_bind_builtin(kernel, "RELAXED", "relaxed_math", 1, computed, 1);
    }
    kernel_output(kernel, "results",
                  via ? stored_type(operation_result_type(op, test->type)) : result);
    kernel_scalar(kernel, "count", DTYPE_U32);
    kernel_bind_builtin(kernel, "OP", op->name, op->arity, computed, test->lanes);
    kernel_bind_text(kernel, "ARITY", "%u", op->arity);
    kernel_bind_type(kernel, "R", result, test->lanes);
    if (via)
        bind_format(kernel, test, op);
    for (unsigned k = 0; !via && k < op->arity; k++)
        bind_operand(kernel, test, op, k, literal);
    return kernel;
}

static Kernel *both_results_kernel(const MathCase *test, const Operation *other,
                                   const DeviceInfo *device)
{
    const Operation *own = test->function, *called = own->second_result ? own : other;
    Kernel *kernel = kernel_new(both_body, device_group_size(device, 64), "math_%s_%s_both",
                                own->name, dtypes[test->type].name);
    kernel->fusable = true;
    kernel_output(kernel, "results", operation_result_type(own, test->type));
    kernel_scalar(kernel, "count", DTYPE_U32);
    kernel_output(kernel, "others", operation_result_type(other, test->type));
    for (unsigned k = 0; k < own->arity; k++)
        kernel_input(kernel, math_operand_names[k], test->type);
    kernel_bind_type(kernel, "T", test->type, 1);
    kernel_bind_type(kernel, "S", operation_result_type(called->second_result, test->type), 1);
    kernel_bind_builtin(kernel, "OP", called->name, own->arity, test->type, 1);
    kernel_bind_text(kernel, "STORED", SPARE_PREFIX "OP");
    kernel_bind_text(kernel, "ARITY", "%u", own->arity);
    kernel_bind_text(kernel, "JUDGES_RETURNED", "%d", called == own);
    return kernel;
}

void math_add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    MathLiteral literals[MATH_MAX_LITERALS];
    unsigned count = math_literals(spec, literals);
    for (unsigned i = 0; i < MAX(count, 1); i++)
        g_ptr_array_add(kernels, make_kernel(spec, device, count ? &literals[i] : NULL, i));
    const MathCase *test = spec;
    const Operation *op = test->function;
    if (test->coverage == COVERAGE_SWEPT)
        g_ptr_array_add(
            kernels, sweep_kernel(device, op->arity == 2, operation_result_type(op, test->type)));
    const Operation *other = math_other_result(test);
    if (other)
        g_ptr_array_add(kernels, both_results_kernel(test, other, device));
}
