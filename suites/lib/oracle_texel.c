#include "suites/lib/oracle_texel.h"

#include "references/judge/explain_texel.h"

#include <math.h>

Dtype channel_type(Texels texels)
{
    static const Dtype types[TEXELS_COUNT] = { DTYPE_F32, DTYPE_F16, DTYPE_U8 };
    return types[texels];
}

ImageAccess channel_access(const CaseRun *run, Texels texels, bool writes)
{
    return (ImageAccess){ run->contract->images, channel_type(texels), writes };
}

uint64_t channel_poison(const ImageAccess *access, double from)
{
    Dtype type = image_result_type(access);
    double exact = image_exact(access, from);
    /* The complement of a code in the middle would be its neighbour. */
    if (type == DTYPE_U8)
        return (uint64_t)exact ^ 0x80;
    return ~dtype_encode(type, exact, ROUND_NEAREST_EVEN) & dtype_mask(type);
}

static Ruling rule_on_channel(const Oracle *oracle, size_t index, uint64_t bits)
{
    const Channels *channels = oracle->context;
    const ImageAccess *access = &channels->access;
    double from = channels->from[index], got = dtype_decode(image_result_type(access), bits);
    Ruling below = image_judge(access, dtype_round(DTYPE_F32, from, ROUND_DOWN), got);
    if (below.verdict != VERDICT_FORBIDDEN && !below.deviates)
        return below;
    Ruling above = image_judge(access, dtype_round(DTYPE_F32, from, ROUND_UP), got);
    return above.verdict == VERDICT_FORBIDDEN ? below : above;
}

static void describe_channel(const Oracle *oracle, size_t index, G_GNUC_UNUSED uint64_t got,
                             Mismatch *mismatch)
{
    const Channels *channels = oracle->context;
    const ImageAccess *access = &channels->access;
    double from = channels->from[index];
    g_autofree char *place = channels->name(index, channels->context);
    mismatch->what = g_strdup_printf("%s %.9g %s %s", access->writes ? "writing" : "reading", from,
                                     access->writes ? "to" : "from", place);
    mismatch->exact = g_strdup_printf("%.9g", image_exact(access, from));
    mismatch->clause = g_strdup(access->rules->clause);
}

static Explanation explain_channel(const Oracle *oracle, const CaseRun *run, uint64_t got)
{
    return explain_texel(&((const Channels *)oracle->context)->access, run->only_operands[0], got);
}

Oracle *oracle_texels(CaseRun *run, const Channels *channels)
{
    Array *nearest =
        run_array(run, image_result_type(&channels->access), shape_flat(channels->count));
    for (size_t i = 0; i < nearest->count; i++) {
        double exact = image_exact(&channels->access, channels->from[i]);
        array_set_number(nearest, i, nearest->type == DTYPE_U8 ? round(exact) : exact);
    }
    Oracle *oracle = oracle_new(run, nearest, rule_on_channel, channels);
    oracle->describe = describe_channel;
    oracle->explain = explain_channel;
    return oracle;
}
