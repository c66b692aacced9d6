#include "references/judge/explain_exact.h"

#include "base/value_text.h"

char *explain_call(const char *name, Dtype type, const uint64_t *operands, size_t count)
{
    GString *text = g_string_new(name);
    g_string_append_c(text, '(');
    for (size_t i = 0; i < count; i++) {
        g_autofree char *operand = value_format(type, operands[i]);
        g_string_append_printf(text, "%s%s", i ? ", " : "", operand);
    }
    return g_string_free(g_string_append_c(text, ')'), false);
}

static char *describe_allowed(Dtype type, uint64_t exact)
{
    bool is_zero = dtype_is_float(type) && dtype_decode(type, exact) == 0;
    return is_zero ? g_strdup("[-0, 0]") : value_format(type, exact);
}

Explanation explain_exact(char *call, Dtype type, const uint64_t *exact, uint64_t got,
                          const char *clause)
{
    Verdict verdict = VERDICT_UNDEFINED;
    if (exact) {
        bool is_right = dtype_is_float(type) ? dtype_decode(type, got) == dtype_decode(type, *exact)
                                             : got == *exact;
        verdict = is_right ? VERDICT_ALLOWED : VERDICT_FORBIDDEN;
    }
    return (Explanation){
        .ruling = { verdict },
        .call = call,
        .got = value_format(type, got),
        .exact = exact ? value_format(type, *exact) : g_strdup("not defined"),
        .allowed = exact ? describe_allowed(type, *exact) : g_strdup("any value"),
        .bound = g_strdup(exact ? "the exact result" : "no promise"),
        .clause = clause,
    };
}
