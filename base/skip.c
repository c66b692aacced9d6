#include "base/skip.h"

#define SKIP_ERROR (g_quark_from_static_string("gpuconform-skip"))

/* The error's code holds the kind, the cause and the subject's quark. GLib's extended errors would
 * not do, because each backend's module has its own copy of this file and would register them
 * again. */
G_GNUC_PRINTF(5, 0)
static void set(GError **error, SkipKind kind, SkipCause cause, const char *subject,
                const char *reason, va_list arguments)
{
    int code =
        (int)((g_quark_from_string(subject) * SKIP_CAUSE_COUNT + cause) * SKIP_KIND_COUNT + kind);
    g_propagate_error(error, g_error_new_valist(SKIP_ERROR, code, reason, arguments));
}

bool skip_set(GError **error, SkipKind kind, SkipCause cause, const char *subject,
              const char *reason, ...)
{
    va_list arguments;
    va_start(arguments, reason);
    set(error, kind, cause, subject, reason, arguments);
    va_end(arguments);
    return false;
}

bool skip_lacks(GError **error, SkipKind kind, const char *subject, const char *why, ...)
{
    va_list arguments;
    va_start(arguments, why);
    set(error, kind, SKIP_FEATURE, subject, why, arguments);
    va_end(arguments);
    g_prefix_error(error, "%s: ", subject);
    return false;
}

bool skip_because(GError **error, SkipKind kind, const char *reason, ...)
{
    va_list arguments;
    va_start(arguments, reason);
    set(error, kind, SKIP_OTHER, NULL, reason, arguments);
    va_end(arguments);
    return false;
}

bool error_is_skip(const GError *error)
{
    return error && error->domain == SKIP_ERROR;
}

SkipKind skip_kind(const GError *skip)
{
    return (SkipKind)(skip->code % SKIP_KIND_COUNT);
}

SkipCause skip_cause(const GError *skip)
{
    return (SkipCause)(skip->code / SKIP_KIND_COUNT % SKIP_CAUSE_COUNT);
}

const char *skip_subject(const GError *skip)
{
    return g_quark_to_string((GQuark)(skip->code / SKIP_KIND_COUNT / SKIP_CAUSE_COUNT));
}
