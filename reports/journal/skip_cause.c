#include "reports/journal/skip_cause.h"

#include "base/dtype.h"

const char *const skip_kind_names[SKIP_KIND_COUNT] = {
    [SKIP_API] = "api",
    [SKIP_DEVICE] = "device",
    [SKIP_HARNESS] = "harness",
    [SKIP_REQUESTED] = "requested",
};

const char *const skip_kind_texts[SKIP_KIND_COUNT] = {
    [SKIP_API] = "not in the API",
    [SKIP_DEVICE] = "not on this device",
    [SKIP_HARNESS] = "not testable by gpuconform",
    [SKIP_REQUESTED] = "left out by the user",
};

const char *const skip_cause_names[SKIP_CAUSE_COUNT] = {
    [SKIP_OTHER] = "other",
    [SKIP_TYPE] = "type",
    [SKIP_FEATURE] = "feature",
    [SKIP_OPERATION] = "operation",
    [SKIP_LIMIT_NAME] = "limit-name",
    [SKIP_LANES] = "lanes",
    [SKIP_LANGUAGE] = "language",
    [SKIP_CONVERSION] = "conversion",
    [SKIP_SATURATION] = "saturation",
    [SKIP_ROUNDING] = "rounding",
    [SKIP_ROOM] = "room",
    [SKIP_BUFFER_COUNT] = "buffer-count",
    [SKIP_BUFFER_SIZE] = "buffer-size",
    [SKIP_GROUP_SIZE] = "group-size",
    [SKIP_FAULT_DOES_NOT_FIT] = "fault-does-not-fit",
    [SKIP_LISTED] = "listed",
};

/* The first row that matches gives the cause, and its group gives the subject. */
static const struct {
    const char *pattern;
    SkipCause cause;
} old_reasons[] = {
    { "^skips file: ", SKIP_LISTED },
    { "has no such (?:function|instruction) for (\\w+)$", SKIP_OPERATION },
    { "has no names? for th(?:is|e) limit", SKIP_LIMIT_NAME },
    { "^\\d+ bytes of ([\\w -]+):", SKIP_ROOM },
    { "^\\d+ buffers:", SKIP_BUFFER_COUNT },
    { "^a buffer of \\d+", SKIP_BUFFER_SIZE },
    { "^groups of \\d+:", SKIP_GROUP_SIZE },
    { "^v(\\d+): ", SKIP_LANES },
    { "^language: ", SKIP_LANGUAGE },
    { "^conversion: ", SKIP_CONVERSION },
    { "^sat: ", SKIP_SATURATION },
    { "^rounding mode: ", SKIP_ROUNDING },
    { "^([\\w -]{1,40}): ", SKIP_FEATURE },
};

SkipCause skip_cause_from_reason(const char *reason, char **subject)
{
    static GRegex *compiled[G_N_ELEMENTS(old_reasons)];
    for (size_t i = 0; i < G_N_ELEMENTS(old_reasons); i++) {
        if (!compiled[i])
            compiled[i] = g_regex_new(old_reasons[i].pattern, 0, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (!g_regex_match(compiled[i], reason, 0, &match))
            continue;
        *subject =
            g_match_info_get_match_count(match) > 1 ? g_match_info_fetch(match, 1) : g_strdup("");
        Dtype type;
        bool is_type = old_reasons[i].cause == SKIP_FEATURE && dtype_from_name(*subject, &type);
        return is_type ? SKIP_TYPE : old_reasons[i].cause;
    }
    *subject = g_strdup("");
    return SKIP_OTHER;
}

/* The first row that matches gives the kind. */
static const struct {
    const char *pattern;
    SkipKind kind;
} old_kinds[] = {
    { "turned off with --without$|^--range holds|^it has no kernel to compile", SKIP_REQUESTED },
    { "gpuconform does not|glslang takes|the loader has no|hiprtc has no built-in|^agreement: |"
      "^more than 2\\^31 elements|^(fmax|fmin|islessgreater): SPIR-V",
      SKIP_HARNESS },
    { "needs CUDA|cannot be declared", SKIP_DEVICE },
    { "has no such|promises nothing|undefined|never reach the driver|binds at least one|"
      "^(not promised|static-assert|storage|unorm8): |only (NVRTC|AMD's compiler)|no surface func",
      SKIP_API },
};

SkipKind skip_kind_from_reason(SkipCause cause, const char *reason)
{
    if (cause == SKIP_LISTED)
        return SKIP_REQUESTED;
    for (size_t i = 0; i < G_N_ELEMENTS(old_kinds); i++) {
        if (g_regex_match_simple(old_kinds[i].pattern, reason, 0, 0))
            return old_kinds[i].kind;
    }
    return cause >= SKIP_OPERATION && cause <= SKIP_ROUNDING ? SKIP_API : SKIP_DEVICE;
}
