#include "harness/runner/complain.h"

#include "base/text.h"

int complain(int status, const char *message, ...)
{
    va_list arguments;
    va_start(arguments, message);
    g_autofree char *text = g_strdup_vprintf(message, arguments);
    va_end(arguments);
    g_autofree char *clean = text_clean(text, -1);
    fflush(stdout);
    fprintf(stderr, "gpuconform: %s\n", g_strdelimit(clean, "\n", ' '));
    return status;
}

int complain_of(const GError *error)
{
    return complain(error->domain == G_OPTION_ERROR ? EXIT_USAGE : EXIT_HARNESS, "%s",
                    error->message);
}

bool usage_error(GError **error, const char *message, ...)
{
    va_list arguments;
    va_start(arguments, message);
    g_propagate_error(
        error, g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, message, arguments));
    va_end(arguments);
    return false;
}
