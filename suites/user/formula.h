/* A case file's formula, as a list of steps that each apply one operation to one element. A
 * function of whole arrays, such as a sum, has formulas of its own as its operands. */
#pragma once

#include "base/operations.h"
#include "base/shape.h"
#include "suites/user/document.h"

typedef struct UserFormula UserFormula;

typedef enum {
    ARRAY_SUM,
    ARRAY_MEAN,
    ARRAY_MAX,
    ARRAY_MIN,
    ARRAY_CUMSUM,
    ARRAY_MATMUL,
    ARRAY_TRANSPOSE,
    ARRAY_FUNCTION_COUNT
} ArrayFunction;

extern const char *const array_function_names[ARRAY_FUNCTION_COUNT];

typedef struct {
    ArrayFunction function;
    UserFormula *operands[2]; /* only matmul has a second */
    bool has_axis;
    int axis; /* as written, so it may be negative */

    /* broadcast_formula sets these. Each result is made from `length` terms, which lie `stride`
     * apart in the last operand. */
    Shape shape;
    size_t length, stride;
} ArrayCall;

typedef enum {
    STEP_NUMBER,
    STEP_PI,
    STEP_VARIABLE,
    STEP_CALL,
    STEP_ARRAY_CALL
} UserFormulaStepKind;

typedef struct {
    UserFormulaStepKind kind;
    bool is_constant;
    char *number; /* as written, since 0.1 is read anew at each precision */
    unsigned variable;
    const Operation *op;
    Dtype type;                      /* that `op` works on */
    unsigned operands[MAX_OPERANDS]; /* earlier steps */
    ArrayCall *call;
} UserFormulaStep;

struct UserFormula {
    GArray *steps; /* of UserFormulaStep */
    unsigned result;
    Shape shape; /* what its arrays broadcast to; broadcast_formula sets it */
};

static inline const UserFormulaStep *formula_step(const UserFormula *formula, unsigned index)
{
    return &g_array_index(formula->steps, UserFormulaStep, index);
}

/* `variables` ends with NULL. Operations whose result depends on a type, such as nextafter, use
 * `type`. */
UserFormula *user_formula_read(CaseReader *reader, const YamlNode *node,
                               const char *const *variables, Dtype type);
void user_formula_free(UserFormula *formula);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UserFormula, user_formula_free)

/* Whether the formula takes single elements of the variable, outside any function of whole arrays.
 */
bool user_formula_uses(const UserFormula *formula, unsigned variable);
/* Whether it names the variable anywhere. */
bool user_formula_names(const UserFormula *formula, unsigned variable);
