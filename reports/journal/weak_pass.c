#include "reports/journal/weak_pass.h"

/* More than a quarter of the inputs had an undefined result. */
static bool is_often_undefined(const CaseSummary *result)
{
    return result->undefined > result->checked / 3;
}

bool is_weak_pass(const CaseSummary *result)
{
    return result->status == STATUS_PASS && (result->loose_bits || is_often_undefined(result));
}

char *weak_pass_text(const CaseSummary *result)
{
    if (!is_weak_pass(result))
        return NULL;
    GString *text = g_string_new("weak pass: the contract promises ");
    if (result->loose_bits)
        g_string_append_printf(text, "only about %u bits of a result%s", result->loose_bits,
                               is_often_undefined(result) ? " and " : "");
    if (is_often_undefined(result)) {
        /* The share is rounded down, because some values were judged. */
        double share =
            (double)result->undefined / ((double)result->undefined + (double)result->checked);
        g_string_append_printf(text, "nothing for %d%% of the inputs", (int)(100 * share));
    }
    return g_string_free(text, false);
}
