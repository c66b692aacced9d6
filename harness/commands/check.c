#include "harness/commands/commands.h"
#include "harness/runner/options.h"
#include "suites/user/user.h"

#include <stdio.h>

static const char examples[] =
    "Reads case files, or folders of them, as --cases does, and prints their cases' names.\n"
    "It uses no device and compiles no kernel.\n\n"
    "Example:\n"
    "  gpuconform check square.yaml regressions/\n";

int command_check(char **argv)
{
    g_auto(GStrv) paths = NULL;
    g_auto(GStrv) optioned = NULL;
    const GOptionEntry entries[] = {
        { "cases", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &optioned, "The same as PATH", "PATH" },
        { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &paths, NULL, "PATH..." },
        { 0 },
    };
    g_autoptr(GError) error = NULL;
    if (!options_parse(argv, examples, entries, &error))
        return complain_of(error);
    if (!paths && !optioned)
        return complain(EXIT_USAGE, "check needs a case file, or a folder of them");
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (char **path = paths; path && *path; path++)
        g_strv_builder_add(builder, *path);
    for (char **path = optioned; path && *path; path++)
        g_strv_builder_add(builder, *path);
    g_auto(GStrv) all = g_strv_builder_end(builder);

    g_autoptr(GPtrArray) errors = g_ptr_array_new_with_free_func((GDestroyNotify)g_error_free);
    user_load_all(all, errors);
    for (unsigned i = 0; i < errors->len; i++)
        complain_of(errors->pdata[i]);
    if (errors->len)
        return EXIT_USAGE;

    g_autoptr(GPtrArray) cases = cases_at_depth(DEPTH_QUICK);
    for (unsigned i = 0; i < cases->len; i++) {
        const Case *test = cases->pdata[i];
        if (test->suite == &suite_user)
            puts(test->name);
    }
    return EXIT_AS_EXPECTED;
}
