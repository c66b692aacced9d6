#include "suites/user/broadcast.h"

typedef struct {
    const UserCase *test;
    const UserFormula *formula;
    const Shape *given;
} FormulaOperands;

/* The source at that index, or NULL if the formula does not name it. */
static const CaseArgument *operand_at(const FormulaOperands *operands, unsigned index)
{
    return user_formula_uses(operands->formula, index) ? argument_at(operands->test->sources, index)
                                                       : NULL;
}

/* Broadcasts the operands as NumPy does, and then to the given shape. Flat arrays of `passed_over`
 * elements take no part. An output may also be given another shape with as many elements, since the
 * kernel sees a flat buffer either way. */
static bool find_shape(const FormulaOperands *operands, size_t passed_over, Shape *whole)
{
    *whole = (Shape){ 0 };
    for (unsigned i = 0; i < operands->test->sources->len; i++) {
        const CaseArgument *operand = operand_at(operands, i);
        if (operand && !(operand->shape.rank == 1 && argument_length(operand) == passed_over) &&
            !shape_broadcast(whole, &operand->shape))
            return false;
    }
    const Shape *given = operands->given;
    return !given || shape_count(whole) == shape_count(given) ||
           (shape_broadcast(whole, given) && shape_count(whole) == shape_count(given));
}

/* Lists, ranges and counts give flat arrays. Where NumPy's rules refuse the operands, a flat array
 * with one value for each element of the result is read in the result's shape. */
static bool find_shape_for_flat_arrays(const FormulaOperands *operands, Shape *whole)
{
    size_t longest = 0;
    for (unsigned i = 0; i < operands->test->sources->len; i++) {
        const CaseArgument *operand = operand_at(operands, i);
        if (operand && operand->shape.rank == 1)
            longest = MAX(longest, argument_length(operand));
    }
    return longest && find_shape(operands, longest, whole) && shape_count(whole) == longest;
}

static bool refuse_shapes(CaseReader *reader, unsigned line, const FormulaOperands *operands)
{
    g_autoptr(GString) shapes = g_string_new(NULL);
    for (unsigned i = 0; i < operands->test->sources->len; i++) {
        const CaseArgument *operand = operand_at(operands, i);
        g_autofree char *shape = operand ? shape_format(&operand->shape) : NULL;
        if (operand && operand->shape.rank)
            g_string_append_printf(shapes, "%s'%s' has the shape %s", shapes->len ? ", " : "",
                                   operand->name, shape);
    }
    Shape whole;
    if (!find_shape(&(FormulaOperands){ operands->test, operands->formula }, SIZE_MAX, &whole))
        return refuse(reader, line, "wrong length: the arrays do not broadcast together: %s",
                      shapes->str);
    g_autofree char *found = shape_format(&whole), *given = shape_format(operands->given);
    return refuse(reader, line,
                  "wrong length: the formula has the shape %s, which does not broadcast to the "
                  "output's %s: %s",
                  found, given, shapes->str);
}

bool broadcast_formula(CaseReader *reader, unsigned line, const UserCase *test, const Shape *given,
                       CaseArgument *output)
{
    const FormulaOperands operands = { test, output->formula, given };
    if (!find_shape(&operands, SIZE_MAX, &output->formula_shape) &&
        !find_shape_for_flat_arrays(&operands, &output->formula_shape))
        return refuse_shapes(reader, line, &operands);
    output->shape = given ? *given : output->formula_shape;
    return true;
}

bool is_broadcast(const UserCase *test, const CaseArgument *input)
{
    unsigned source = 0;
    g_ptr_array_find(test->sources, input, &source);
    for (unsigned i = 0; i < test->arguments->len; i++) {
        const CaseArgument *output = argument_at(test->arguments, i);
        if (output->formula && user_formula_uses(output->formula, source) &&
            argument_length(output) > argument_length(input))
            return true;
    }
    return false;
}
