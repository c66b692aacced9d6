/* A case file's formula, as a list of steps that each apply one operation. */
#pragma once

#include "base/operations.h"
#include "suites/user/document.h"

typedef enum { STEP_NUMBER, STEP_PI, STEP_VARIABLE, STEP_CALL } UserFormulaStepKind;

typedef struct {
    UserFormulaStepKind kind;
    bool is_constant;
    char *number; /* as written, since 0.1 is read anew at each precision */
    unsigned variable;
    const Operation *op;
    Dtype type;                      /* that `op` works on */
    unsigned operands[MAX_OPERANDS]; /* earlier steps */
} UserFormulaStep;

typedef struct {
    GArray *steps; /* of UserFormulaStep */
    unsigned result;
} UserFormula;

/* `variables` ends with NULL. Operations whose result depends on a type, such as nextafter, use
 * `type`. */
UserFormula *user_formula_read(CaseReader *reader, const YamlNode *node,
                               const char *const *variables, Dtype type);
void user_formula_free(UserFormula *formula);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(UserFormula, user_formula_free)

bool user_formula_uses(const UserFormula *formula, unsigned variable);
