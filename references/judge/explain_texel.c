#include "references/judge/explain_texel.h"

#include "base/value_text.h"
#include "references/judge/explain_exact.h"
#include "references/judge/value_set.h"

#include <math.h>

typedef struct {
    const ImageAccess *access;
    double from;
} TexelSearch;

static Ruling ruling_on(const TexelSearch *search, uint64_t got)
{
    return image_judge(search->access, search->from,
                       dtype_decode(image_result_type(search->access), got));
}

static bool allows(uint64_t bits, const void *search)
{
    return ruling_on(search, bits).verdict == VERDICT_ALLOWED;
}

/* Each run of allowed values holds a neighbour of the exact result, a zero or NaN. */
static char *describe_allowed(const TexelSearch *search, double exact)
{
    Dtype type = image_result_type(search->access);
    g_auto(ValueSet) allowed = value_set_new(type);
    if (!dtype_is_float(type)) {
        value_set_grow(&allowed, (uint64_t)round(exact), allows, search);
        return value_set_format(&allowed);
    }
    const double seeds[] = { dtype_round(type, exact, ROUND_DOWN),
                             dtype_round(type, exact, ROUND_UP), 0.0, -0.0, NAN };
    for (size_t i = 0; i < G_N_ELEMENTS(seeds); i++)
        value_set_grow(&allowed, dtype_encode(type, seeds[i], ROUND_NEAREST_EVEN), allows, search);
    return value_set_format(&allowed);
}

Explanation explain_texel(const ImageAccess *access, uint64_t operand, uint64_t got)
{
    Dtype from = texel_operand_type(access), to = image_result_type(access);
    const TexelSearch search = { access, dtype_decode(from, operand) };
    double exact = image_exact(access, search.from);
    Ruling ruling = ruling_on(&search, got);
    bool undefined = ruling.verdict == VERDICT_UNDEFINED;
    return (Explanation){
        .ruling = ruling,
        .call = explain_call(access->writes ? "texture.write" : "texture.read", from, &operand, 1),
        .got = value_format(to, got),
        .exact = dtype_is_float(to) ? value_format_double(exact) : g_strdup_printf("%.17g", exact),
        .allowed = undefined ? g_strdup("any value") : describe_allowed(&search, exact),
        .bound = g_strdup(undefined ? "no promise" : "the rules for texels"),
        .clause = access->rules->clause,
    };
}
