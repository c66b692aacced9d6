/* Every operator's enclosure must hold the references' own value, however roughly its operands
 * are known, and must be tight when they are known exactly. */
#include "suites/user/enclosure.h"

#include <math.h>
#include <stdio.h>

static const double points[] = {
    0,         -0.0,  0.5,   -0.5, 1,        -1,    2,    -2,
    3,         -3,    0.25,  2.5,  -2.5,     0.3,   -0.7, 1.4616321449683623,
    7.75,      1e-30, -1e-9, 1e9,  M_PI / 2, -M_PI, 100,  INFINITY,
    -INFINITY, NAN
};
enum { POINTS = G_N_ELEMENTS(points), TERNARY_STRIDE = 11 };

/* With 128 bits, these leave an operand exact, nearly so, and known to about 0.01 and 2. */
static const char *const blurs[] = { "$", "$ / 3 * 3", "($ + 0x1p121 / 3) - 0x1p121 / 3",
                                     "($ + 0x1p129 / 3) - 0x1p129 / 3" };

static UserFormula *call_of(const Operation *op, const char *blur)
{
    static const char *const names[] = { "a", "b", "c", NULL };
    g_autoptr(GString) text = g_string_new(op->name);
    for (unsigned k = 0; k < op->arity; k++) {
        g_string_append_printf(text, "%s%s", k ? ", " : "(", blur);
        g_string_replace(text, "$", names[k], 0);
    }
    g_auto(CaseReader) reader = reader_new();
    reader.path = op->name;
    YamlNode node = { .text = g_string_append_c(text, ')')->str };
    return user_formula_read(&reader, &node, names, DTYPE_F64);
}

static const char *fault_of(const Enclosure *found, mpfr_srcptr value, bool is_exact)
{
    if (found->is_unknown)
        return is_exact ? "is unknown" : NULL;
    if (mpfr_nan_p(value) || mpfr_nan_p(found->low))
        return mpfr_nan_p(value) && mpfr_nan_p(found->low) ? NULL : "differs about NaN";
    if (mpfr_less_p(value, found->low) || mpfr_greater_p(value, found->high))
        return "misses the value";
    double low = mpfr_get_d(found->low, MPFR_RNDN), high = mpfr_get_d(found->high, MPFR_RNDN);
    return is_exact && nextafter(low, high) != high ? "is wide" : NULL;
}

static unsigned check_operator(const Operation *op, unsigned blur)
{
    g_autoptr(UserFormula) call = call_of(op, blurs[blur]);
    FormulaEvaluator *evaluator = evaluator_new(call, 128);
    unsigned arity = op->arity, faults = 0;
    for (unsigned n = 0; n < pow(POINTS, arity); n += arity == 3 ? TERNARY_STRIDE : 1) {
        const double operands[] = { points[n % POINTS], points[n / POINTS % POINTS],
                                    points[n / POINTS / POINTS] };
        double last = operands[arity - 1];
        bool takes_integer = op->flags & OPERATION_INTEGER_LAST;
        if (takes_integer && !(last == trunc(last) && fabs(last) < 1000))
            continue;
        uint64_t bits[MAX_OPERANDS];
        memcpy(bits, operands, sizeof bits);
        MPFR_DECL_INIT(value, 128);
        operation_exact_at(op, DTYPE_F64, value, operands, MPFR_RNDN);
        const Dtype types[] = { DTYPE_F64, DTYPE_F64, DTYPE_F64 };
        const char *fault = fault_of(evaluator_run(evaluator, types, bits), value, blur == 0);
        if (fault && faults++ < 3)
            printf("%s(%g, %g, %g) of %s %s\n", op->name, operands[0], operands[1], operands[2],
                   blurs[blur], fault);
    }
    evaluator_free(evaluator);
    return faults;
}

/* Operands far outside MPFR's usual range must give an ordered interval, and in good time. */
static unsigned check_vast_operands(const Operation *op)
{
    static const char *const forms[] = { "$ * exp(1e15)", "$ * exp(-1e15)",
                                         "$ * 0x1p999999999999999" };
    unsigned faults = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(UserFormula) call = call_of(op, forms[i]);
        FormulaEvaluator *evaluator = evaluator_new(call, 128);
        for (int sign = -1; sign <= 1; sign += 2) {
            const double operands[MAX_OPERANDS] = { sign, 3, -sign };
            uint64_t bits[MAX_OPERANDS];
            memcpy(bits, operands, sizeof bits);
            const Enclosure *found =
                evaluator_run(evaluator, (Dtype[]){ DTYPE_F64, DTYPE_F64, DTYPE_F64 }, bits);
            faults += !found->is_unknown && mpfr_greater_p(found->low, found->high);
        }
        evaluator_free(evaluator);
    }
    return faults;
}

int main(void)
{
    unsigned faults = 0;
    size_t checked = 0;
    for (size_t i = 0; i < OPERATION_COUNT; i++) {
        if (!operation_is_math(&operations[i]))
            continue;
        checked++;
        for (unsigned blur = 0; blur < G_N_ELEMENTS(blurs); blur++)
            faults += check_operator(&operations[i], blur);
        faults += check_vast_operands(&operations[i]);
    }
    /* The built-in references share the thread's range of exponents. */
    faults += mpfr_get_emax() != MPFR_EMAX_DEFAULT;
    printf("%zu operators, %u faults\n", checked, faults);
    return faults ? EXIT_FAILURE : EXIT_SUCCESS;
}
