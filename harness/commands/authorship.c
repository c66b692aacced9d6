#include "harness/commands/authorship.h"

#include "reports/deqp.h"
#include "reports/page/page.h"
#include "reports/views.h"

#include <errno.h>
#include <glib/gstdio.h>

/* How each file starts. The names are globs. Files of earlier releases must match too. */
static const struct {
    const char *name, *start;
} signatures[] = {
    /* A run that was stopped in its first write leaves less than a record, or only zero bytes. */
    { JOURNAL_NAME,
      "^(\\xef\\xbb\\xbf)?(\\{[^\\n]*\"record\": ?\"run\"|(\\{\"[record\":un]*|\\{)?\\z)" },
    { HTML_NAME, "^<!doctype html>(?s:.*)<title>gpuconform report</title>" },
    { GAPS_NAME, "^# Gaps\\n\\n(\\| Device \\| Name and driver |No device was found)" },
    { MATRIX_NAME, "^case,suite,operator,type" },
    { ERRORS_NAME, "^function,type,emulated,device," },
    { "junit*.xml", "^<\\?xml[^>]*>\\s*<testsuites name=\"gpuconform\"" },
    { RESULTS_NAME, "^([a-z]+(\\.[a-z0-9_]+){2,},[A-Za-z()]+,[0-9.]+\\n|\\z)" },
};

static bool starts_with(const char *path, const char *signature)
{
    char start[4096] = "";
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    start[fread(start, 1, sizeof start - 1, file)] = '\0';
    fclose(file);
    return g_regex_match_simple(signature, start, G_REGEX_RAW, 0);
}

Author file_author(const char *path)
{
    GStatBuf file;
    if (g_lstat(path, &file) != 0)
        return errno == ENOTDIR ? AUTHOR_OTHER : AUTHOR_NONE;
    if (!S_ISREG(file.st_mode))
        return AUTHOR_OTHER;
    g_autofree char *name = g_path_get_basename(path), *folder = g_path_get_dirname(path);
    /* This looks like any baseline, but a run never writes it without the other. */
    if (strcmp(name, FAILURES_NAME) == 0) {
        g_autofree char *other = g_build_filename(folder, RESULTS_NAME, NULL);
        return file_author(other) == AUTHOR_GPUCONFORM ? AUTHOR_GPUCONFORM : AUTHOR_OTHER;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(signatures); i++) {
        if (g_pattern_match_simple(signatures[i].name, name) &&
            starts_with(path, signatures[i].start))
            return AUTHOR_GPUCONFORM;
    }
    return AUTHOR_OTHER;
}
