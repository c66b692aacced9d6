#include "backends/requirements.h"

#include "base/spelling.h"

unsigned requirement_languages(const char *name)
{
    static const struct {
        const char *pattern;
        unsigned languages;
    } apis[] = {
        { "^((cl|cles|__opencl_c)_\\w+|OpenCL (C )?\\d\\.\\d)$",
          LANGUAGE_BIT(LANGUAGE_OPENCL_C) | LANGUAGE_BIT(LANGUAGE_OPENCL_SPIRV) },
        { "^(VK_\\w+|vulkan:\\w+|Vulkan \\d\\.\\d)$",
          LANGUAGE_BIT(LANGUAGE_GLSL) | LANGUAGE_BIT(LANGUAGE_SPIRV) },
        { "^(sm_([3-9]|[12]\\d)\\d[af]?|gfx([6-9]|1\\d)(\\d[0-9a-f]|\\d?\\*))$",
          LANGUAGE_BIT(LANGUAGE_CUDA) | LANGUAGE_BIT(LANGUAGE_HIP) | LANGUAGE_BIT(LANGUAGE_PTX) },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(apis); i++) {
        if (g_regex_match_simple(apis[i].pattern, name, G_REGEX_RAW | G_REGEX_DOLLAR_ENDONLY, 0))
            return apis[i].languages;
    }
    return 0;
}

bool requirements_suit_api(const DeviceInfo *info, const Kernel *kernel, GError **error)
{
    const char *const *names = kernel->requirements;
    for (const char *const *name = names; name && *name; name++) {
        if (requirement_languages(*name) & info->languages)
            return true;
    }
    return !names || !*names ||
           skip_lacks(error, SKIP_API, *names, "the case requires it, and it is of another API");
}

/* Whether both have the same digits, in any order. */
static bool have_same_digits(const char *a, const char *b)
{
    int excess[10] = { 0 };
    for (; *a; a++)
        excess[MAX(g_ascii_digit_value(*a), 0)] += g_ascii_isdigit(*a);
    for (; *b; b++)
        excess[MAX(g_ascii_digit_value(*b), 0)] -= g_ascii_isdigit(*b);
    return memcmp(excess, (int[10]){ 0 }, sizeof excess) == 0;
}

bool requirements_are_spelled(const Kernel *kernel, const char *const *offered, GError **error)
{
    for (const char *const *name = kernel->requirements; name && *name; name++) {
        for (const char *const *other = offered; *other && !g_strv_contains(offered, *name);
             other++) {
            if (word_distance(*name, *other) <= 1 && have_same_digits(*name, *other))
                return backend_mismatch(
                    error, "the case requires '%s'; did you mean '%s', which the device has?",
                    *name, *other);
        }
    }
    return true;
}

bool requirements_met(Context *context, const Kernel *kernel, Language language,
                      HasRequirement *has, GError **error)
{
    for (const char *const *name = kernel->requirements; name && *name; name++) {
        if ((requirement_languages(*name) & LANGUAGE_BIT(language)) && !has(context, *name))
            return skip_lacks(error, SKIP_DEVICE, *name,
                              "the case requires it, and the device does not have it");
    }
    return true;
}
