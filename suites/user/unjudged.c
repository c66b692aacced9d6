#include "suites/user/unjudged.h"

#include "suites/user/describe.h"

#include <inttypes.h>

void report_misfit(OutputChecker *checker, size_t index, GError **error)
{
    const CaseArgument *argument = checker->argument;
    uint64_t ignored;
    g_autofree char *element = user_name_element(checker->test, checker->values, argument, index);
    g_autofree char *value = checker_expected(checker, index, &ignored);
    backend_mismatch(error, "%s:%u: the formula for %s gives %s, which does not fit %s",
                     checker->test->path, argument->line, element, value,
                     dtypes[argument->type].name);
}

void report_undecided(OutputChecker *checker, size_t index, uint64_t count, GError **error)
{
    const CaseArgument *argument = checker->argument;
    g_autofree char *element = user_name_element(checker->test, checker->values, argument, index);
    backend_mismatch(
        error,
        "%s:%u: the formula for %s cannot be decided, so %" PRIu64 " of %" PRIu64
        " values cannot be judged. %s",
        checker->test->path, argument->line, element, count, (uint64_t)argument_length(argument),
        checker_overflows(checker, index)
            ? "One of its steps overflows or underflows even in MPFR. Use smaller inputs, or a "
              "form that stays in range, such as fmax(x, 0) + log1p(exp(-fabs(x))) for "
              "log(1 + exp(x))"
            : "A rounded operand lies at a jump or a pole, or goes to an operator that needs an "
              "exact one. Write it with exact steps, such as floor(x * 5 / 10) for "
              "floor(x * 0.1 * 5), or list the values under 'expect'");
}

void report_undecided_nmse(const OutputChecker *checker, GError **error)
{
    backend_mismatch(error,
                     "%s:%u: the formula for '%s' is not known closely enough to tell whether its "
                     "nmse is within %g",
                     checker->test->path, checker->argument->line, checker->argument->name,
                     checker->argument->tolerance.nmse);
}

/* Whether the absolute tolerance dwarfs every finite value that is expected. */
static bool dwarfs_values(OutputChecker *checker, size_t first, const Array *results)
{
    const CaseArgument *argument = checker->argument;
    for (size_t i = 0; i < results->count; i++) {
        uint64_t expected = array_get(results, i);
        if (!argument->agrees && tolerance_dwarfs(&argument->tolerance, argument->type, 0))
            g_free(checker_expected(checker, first + i, &expected));
        if (!tolerance_dwarfs(&argument->tolerance, argument->type,
                              dtype_decode(argument->type, expected)))
            return false;
    }
    return true;
}

void check_tolerance_width(OutputChecker *checker, size_t first, const Array *results,
                           GError **error)
{
    const CaseArgument *argument = checker->argument;
    if (argument->tolerance.is_piglits ||
        (!tolerance_allows_zero_for_all(&argument->tolerance, argument->type) &&
         !dwarfs_values(checker, first, results)))
        return;
    g_autofree char *tolerance = tolerance_format(&argument->tolerance);
    backend_mismatch(error,
                     "%s:%u: the tolerance of '%s' (%s) is so wide for %s that a pass would say "
                     "nothing about its values. Tighten it, or move the array to 'scratch'",
                     checker->test->path, argument->line, argument->name, tolerance,
                     dtypes[argument->type].name);
}
