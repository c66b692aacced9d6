#include "suites/user/unjudged.h"

#include <inttypes.h>

void report_misfit(Referee *referee, size_t index, GError **error)
{
    const Port *port = referee->port;
    uint64_t ignored;
    g_autofree char *element = user_name_element(referee->test, referee->values, port, index);
    g_autofree char *value = referee_expected(referee, index, &ignored);
    backend_mismatch(error, "%s:%u: the formula for %s gives %s, which does not fit %s",
                     referee->test->path, port->line, element, value, dtypes[port->type].name);
}

void report_undecided(Referee *referee, size_t index, uint64_t count, GError **error)
{
    const Port *port = referee->port;
    g_autofree char *element = user_name_element(referee->test, referee->values, port, index);
    backend_mismatch(
        error,
        "%s:%u: the formula for %s cannot be decided, so %" PRIu64 " of %" PRIu64
        " values cannot be judged. %s",
        referee->test->path, port->line, element, count, (uint64_t)port_count(port),
        referee_overflows(referee, index)
            ? "One of its steps overflows or underflows even in MPFR. Use smaller inputs, or a "
              "form that stays in range, such as fmax(x, 0) + log1p(exp(-fabs(x))) for "
              "log(1 + exp(x))"
            : "A rounded operand lies at a jump or a pole, or goes to an operator that needs an "
              "exact one. Write it with exact steps, such as floor(x * 5 / 10) for "
              "floor(x * 0.1 * 5), or list the values under 'expect'");
}

/* Whether the absolute tolerance dwarfs every finite value that is expected. */
static bool dwarfs_values(Referee *referee, const Returned *returned)
{
    const Port *port = returned->port;
    for (size_t i = returned->first; i < returned->first + returned->count; i++) {
        uint64_t expected = dtype_load(port->type, returned->results, i - returned->first);
        if (!port->agrees && tolerance_dwarfs(&port->tolerance, port->type, 0))
            g_free(referee_expected(referee, i, &expected));
        if (!tolerance_dwarfs(&port->tolerance, port->type, dtype_decode(port->type, expected)))
            return false;
    }
    return true;
}

void check_tolerance_width(Referee *referee, const Returned *returned, GError **error)
{
    const Port *port = referee->port;
    if (!tolerance_allows_zero_for_all(&port->tolerance, port->type) &&
        !dwarfs_values(referee, returned))
        return;
    g_autofree char *tolerance = tolerance_format(&port->tolerance);
    backend_mismatch(error,
                     "%s:%u: the tolerance of '%s' (%s) is so wide for %s that a pass would say "
                     "nothing about its values. Tighten it, or move the array to 'scratch'",
                     referee->test->path, port->line, port->name, tolerance,
                     dtypes[port->type].name);
}
