#include "references/contracts/image_rules.h"

#include <math.h>

Dtype image_result_type(const ImageAccess *access)
{
    return access->writes ? access->channel : DTYPE_F32;
}

double image_exact(const ImageAccess *access, double from)
{
    if (access->channel != DTYPE_U8)
        return from;
    if (!access->writes)
        return from / 255;
    /* Saturation takes NaN to 0. */
    return from > 0 ? 255 * fmin(from, 1) : 0;
}

static unsigned relaxations_of(const ImageRules *rules, const ImageAccess *access)
{
    if (access->writes)
        return rules->write;
    return access->channel == DTYPE_F16 ? rules->read_f16 : rules->read_f32;
}

static bool allows_float(const ImageRules *rules, const ImageAccess *access, double from,
                         double got)
{
    Dtype type = access->channel;
    unsigned relaxations = relaxations_of(rules, access);
    if (isnan(from))
        return isnan(got);
    if (got == 0 && from != 0 && fabs(from) < dtypes[type].min_normal &&
        (relaxations & RELAX_MAY_FLUSH))
        return true;
    if (!signbit(got) != !signbit(from) && !(got == 0 && (relaxations & RELAX_UNSIGNED_ZERO)))
        return false;
    if (rules->either_neighbour)
        return got == dtype_round(type, from, ROUND_DOWN) ||
               got == dtype_round(type, from, ROUND_UP);
    return got == dtype_round(type, from, ROUND_NEAREST_EVEN) ||
           ((relaxations & RELAX_NEAREST_OR_ZERO) &&
            got == dtype_round(type, from, ROUND_TOWARD_ZERO));
}

static bool allows(const ImageRules *rules, const ImageAccess *access, double from, double got)
{
    if (access->channel != DTYPE_U8)
        return allows_float(rules, access, from, got);
    double exact = image_exact(access, from), error = fabs(got - exact);
    if (access->writes)
        return error <= rules->unorm_write_codes && error < 1;
    bool is_end = exact == 0 || exact == 1;
    /* Where no figure is given, the ends are held to Vulkan's general 1 part in 10^5. */
    if (rules->unorm_read_ulps == 0)
        return is_end ? error <= 1e-5 * exact : error < 0.5 / 255;
    if (is_end)
        return error == 0;
    return error <= rules->unorm_read_ulps * dtype_gap(DTYPE_F32, exact);
}

/* In codes for a normalised byte, and otherwise in the channel's ulps. */
static double distance_from_exact(const ImageAccess *access, double from, double got)
{
    double exact = image_exact(access, from), error = fabs(got - exact);
    if (!isfinite(error))
        return INFINITY;
    if (access->channel == DTYPE_U8)
        return access->writes ? error : 255 * error;
    return error / dtype_gap(access->channel, exact);
}

Ruling image_judge(const ImageAccess *access, double from, double got)
{
    const ImageRules *rules = access->rules;
    bool deviates = !allows(contract_portable.images, access, from, got);
    Ruling ruling = { VERDICT_ALLOWED, deviates };
    if ((access->normalized && !rules->defines_normalized) ||
        (!isfinite(from) && (relaxations_of(rules, access) & RELAX_FINITE_OPERANDS)))
        ruling.verdict = VERDICT_UNDEFINED;
    else if (!allows(rules, access, from, got))
        ruling = (Ruling){ VERDICT_FORBIDDEN };
    if (ruling.verdict == VERDICT_FORBIDDEN || ruling.deviates)
        ruling.distance = distance_from_exact(access, from, got);
    return ruling;
}
