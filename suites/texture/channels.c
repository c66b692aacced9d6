#include "suites/texture/channels.h"

#include "base/value_text.h"
#include "references/judge/explain_texel.h"
#include "suites/lib/single_value.h"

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

static Ruling best_ruling(const ImageAccess *access, double from, double got)
{
    Ruling below = image_judge(access, dtype_round(DTYPE_F32, from, ROUND_DOWN), got);
    if (below.verdict != VERDICT_FORBIDDEN && !below.deviates)
        return below;
    Ruling above = image_judge(access, dtype_round(DTYPE_F32, from, ROUND_UP), got);
    return above.verdict == VERDICT_FORBIDDEN ? below : above;
}

typedef struct {
    const ImageAccess *access;
    double from;
    bool may_deviate;
} Channel;

static bool is_accepted(uint64_t bits, const void *context)
{
    const Channel *channel = context;
    double got = dtype_decode(image_result_type(channel->access), bits);
    Ruling ruling = best_ruling(channel->access, channel->from, got);
    return ruling.verdict != VERDICT_FORBIDDEN && (channel->may_deviate || !ruling.deviates);
}

static uint64_t nearest_result(const ImageAccess *access, double from)
{
    Dtype type = image_result_type(access);
    double exact = image_exact(access, from);
    return type == DTYPE_U8 ? (uint64_t)round(exact)
                            : dtype_encode(type, exact, ROUND_NEAREST_EVEN);
}

void channels_judge(CaseRun *run, const ImageAccess *access, const double *from, Channels results,
                    ElementName *name, const void *context)
{
    Dtype type = image_result_type(access);
    for (size_t i = 0; results.values && i < results.count; i++) {
        uint64_t got = dtype_load(type, results.values, i);
        bool unwritten = got == channel_poison(access, from[i]);
        run->result.unwritten += unwritten;
        Ruling ruling = unwritten ? (Ruling){ VERDICT_FORBIDDEN, .distance = INFINITY }
                                  : best_ruling(access, from[i], dtype_decode(type, got));
        if (run->only_operands && !unwritten)
            single_value_show(run, explain_texel(access, run->only_operands[0], got));
        Mismatch *mismatch = case_result_count(&run->result, ruling);
        if (!mismatch)
            continue;
        g_autofree char *place = name(i, context);
        mismatch->what = g_strdup_printf("%s %.9g %s %s", access->writes ? "writing" : "reading",
                                         from[i], access->writes ? "to" : "from", place);
        mismatch->got = unwritten ? g_strdup("(unwritten)") : value_format_decimal(type, got);
        mismatch->exact = g_strdup_printf("%.9g", image_exact(access, from[i]));
        mismatch->clause = g_strdup(access->rules->clause);
        const Channel channel = { access, from[i], ruling.verdict == VERDICT_FORBIDDEN };
        int64_t gaps = results.row ? (int64_t)(i / results.row * results.gap) : 0;
        run_show(run, mismatch,
                 &(MismatchSite){ results.memory, type, i, gaps, got,
                                  nearest_result(access, from[i]), .accepts = is_accepted,
                                  .context = &channel });
    }
    run->on_progress();
}
