#include "backends/target.h"

unsigned amd_wavefronts(const char *architecture)
{
    if (g_str_has_prefix(architecture, "gfx125"))
        return 32;
    return g_str_has_prefix(architecture, "gfx1") ? 32 | 64 : 64;
}

unsigned amd_default_wavefront(const char *architecture)
{
    return amd_wavefronts(architecture) & 32 ? 32 : 64;
}

static bool refuse(GError **error, const char *text, const char *why)
{
    g_autofree char *shown = g_strescape(text, NULL);
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "--target: '%s' %s", shown, why);
    return false;
}

static bool matches(const char *pattern, const char *text)
{
    return g_regex_match_simple(pattern, text, G_REGEX_DOLLAR_ENDONLY | G_REGEX_RAW, 0);
}

/* The compilers want the features in this order. */
static bool read_amd_features(const char *text, char **features, Target *target, GError **error)
{
    enum { SRAMECC, XNACK, WAVE, KINDS };
    static const char *const forms[KINDS] = { "^sramecc[+-]$", "^xnack[+-]$", "^wave[0-9]{1,4}$" };
    const char *given[KINDS] = { 0 };
    for (; *features; features++) {
        unsigned kind = 0;
        while (kind < KINDS && !matches(forms[kind], *features))
            kind++;
        if (kind == KINDS || given[kind])
            return refuse(error, text,
                          "may end only with :sramecc+ or -, :xnack+ or -, and :wave32 or :wave64, "
                          "each once");
        given[kind] = *features;
    }
    for (unsigned kind = 0; kind < WAVE; kind++) {
        size_t used = strlen(target->architecture);
        if (given[kind])
            g_snprintf(target->architecture + used, sizeof target->architecture - used, ":%s",
                       given[kind]);
    }
    unsigned sizes = amd_wavefronts(text);
    unsigned size = given[WAVE] ? (unsigned)g_ascii_strtoull(given[WAVE] + strlen("wave"), NULL, 10)
                                : amd_default_wavefront(text);
    target->wavefront = size;
    if ((size == 32 || size == 64) && (sizes & size))
        return true;
    g_autofree char *why = g_strdup_printf(
        "is refused: the architecture's wavefronts have %s lanes", sizes == 64   ? "64"
                                                                   : sizes == 32 ? "32"
                                                                                 : "32 or 64");
    return refuse(error, text, why);
}

static bool read_family(const char *text, Target *target, GError **error)
{
    const TargetDriver *driver = target->driver;
    target->backend = target->module = driver->backend;
    g_autofree char *pattern = g_strconcat("^", driver->prefix, driver->families, "$", NULL);
    g_autofree char *why = g_strdup_printf("does not end in a family such as %s", driver->examples);
    return (strlen(text) < sizeof target->architecture && matches(pattern, text)) ||
           refuse(error, text, why);
}

bool target_parse(const char *text, Target *target, GError **error)
{
    *target = (Target){ .driver = target_driver_of(text) };
    g_strlcpy(target->architecture, text, sizeof target->architecture);
    if (target->driver)
        return read_family(text, target, error);
    if (g_str_equal(text, METAL_MODULE)) {
        target->backend = target->module = METAL_MODULE;
        return true;
    }
    bool nvidia = matches("^sm_[1-9][0-9]{1,2}[af]?$", text);
    if (!nvidia && !matches("^gfx([6-9]|1[0-9])([0-9][0-9a-f]|(-[0-9])?-generic)(:|$)", text))
        return refuse(
            error, text,
            "is not a target such as gfx906, sm_90, radv-vega20, intel-tgllp, adreno-660 or metal");
    g_auto(GStrv) parts = g_strsplit(text, ":", -1);
    *target = (Target){ nvidia ? "cuda" : "hip", TARGET_MODULE,
                        .vendor = nvidia ? VENDOR_NVIDIA : VENDOR_AMD, .wavefront = 32 };
    g_strlcpy(target->architecture, parts[0], sizeof target->architecture);
    return nvidia || read_amd_features(text, parts + 1, target, error);
}

bool target_accepts(const Target *target, const char *file)
{
    return target->driver
               ? target_driver_accepts(target->driver, file)
               : g_str_equal(target->module, TARGET_MODULE) && vendor_accepts(target->vendor, file);
}

char *target_family(const Target *target)
{
    if (g_str_equal(target->module, METAL_MODULE))
        return g_strdup("spirv cross");
    GString *family = g_string_new(NULL);
    for (const char *at = target->architecture; *at; at++) {
        bool ends_feature = at[1] == ':' || !at[1];
        if (ends_feature && (*at == '+' || *at == '-'))
            g_string_append(family, *at == '+' ? "on" : "off");
        else
            g_string_append_c(family, *at);
    }
    if (target->vendor == VENDOR_AMD &&
        target->wavefront != amd_default_wavefront(target->architecture))
        g_string_append_printf(family, " wave%u", target->wavefront);
    return g_string_free(family, false);
}

bool vendor_accepts(Vendor vendor, const char *file)
{
    g_autofree char *name = g_path_get_basename(file);
    return strstr(name, ".so") &&
           (vendor == VENDOR_AMD ? strstr(name, "hiprtc") || strstr(name, "amdhip")
                                 : strstr(name, "nvrtc") != NULL);
}
