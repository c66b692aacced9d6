/* Each fast reference has the accuracy that the judge relies on, on every instruction set. */
#include "tests/unit/support.h"

/* Odd, so that the scalar tail runs after the vectors. */
enum { COUNT = 12007 };

static bool is_accurate_enough(const Operation *op, mpfr_srcptr exact, double fast_value)
{
    double rounded = mpfr_get_d(exact, MPFR_RNDN);
    if (isnan(rounded) || isnan(fast_value) || (op->flags & OPERATION_FAST_IS_EXACT))
        return same_value(fast_value, rounded);
    if (op->flags & OPERATION_FAST_ROUNDS_TO_ODD) {
        double inner = mpfr_get_d(exact, MPFR_RNDZ), outer = mpfr_get_d(exact, MPFR_RNDA);
        return same_value(fast_value, nearest_bits(DTYPE_F64, inner) & 1 ? inner : outer);
    }
    if (!signbit(fast_value) != !signbit(rounded))
        return false;
    /* Far outside every narrow format, only the side counts. */
    if (fabs(rounded) > 0x1p700)
        return fabs(fast_value) > 0x1p699;
    if (fabs(rounded) < 0x1p-700)
        return fabs(fast_value) < 0x1p-699;
    /* The judge spends part of the margin on its own roundings. */
    return fabs(fast_value - rounded) <= fabs(rounded) * FAST_MARGIN / 8;
}

START_TEST(fast_reference_is_within_its_margin)
{
    static double columns[MAX_OPERANDS][COUNT], results[ISA_COUNT][COUNT];
    const Operation *op = &operations[_i];
    Dtype type = op->flags & OPERATION_FAST_IS_EXACT ? DTYPE_F64 : DTYPE_F32;
    Random random = random_for(4, op->name);
    for (size_t i = 0; i < COUNT; i++) {
        for (unsigned k = 0; k < op->arity; k++) {
            Dtype own = operation_operand_type(op, i % 2 ? type : DTYPE_F32, k);
            columns[k][i] = dtype_decode(own, draw_value(&random, own));
        }
    }
    Isa isas = 0;
    for (; isas < ISA_COUNT && isa_use(isas); isas++)
        operation_fast(op, type, results[isas],
                       (const double *[]){ columns[0], columns[1], columns[2] }, COUNT);
    ck_assert_int_gt(isas, ISA_PORTABLE);

    /* Wide enough to hold any f32 fma exactly. */
    MPFR_DECL_INIT(exact, 640);
    MPFR_DECL_INIT(close, 64);
    mpfr_ptr result = op->flags & OPERATION_FAST_ROUNDS_TO_ODD ? exact : close;
    for (size_t i = 0; i < COUNT; i++) {
        const double x[MAX_OPERANDS] = { columns[0][i], columns[1][i], columns[2][i] };
        operation_exact_at(op, type, result, x, MPFR_RNDN);
        for (Isa isa = 0; isa < isas; isa++)
            REQUIRE(is_accurate_enough(op, result, results[isa][i]),
                    "%s(%a, %a, %a) = %a on isa %d", op->name, x[0], x[1], x[2], results[isa][i],
                    isa);
    }
}
END_TEST

Suite *unit_fast_reference(void)
{
    TCase *tests;
    Suite *suite = suite_with_case("fast_reference", &tests);
    add_long_loop(tests, fast_reference_is_within_its_margin, 0, math_operation_count());
    return suite;
}
