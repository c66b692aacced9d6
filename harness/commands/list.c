#include "harness/commands/commands.h"
#include "harness/runner/plan.h"

#include <stdio.h>

static const char examples[] = "Examples:\n"
                               "  gpuconform list -t '^math\\.sin\\.'\n"
                               "  gpuconform list --depth full -x f16\n";

int command_list(char **argv)
{
    g_auto(Settings) settings = { 0 };
    g_autoptr(GError) error = NULL;
    if (!settings_parse(&settings, argv, OPTIONS_CASES | OPTIONS_SHARD, examples, NULL, &error))
        return complain_of(error);
    g_auto(Plan) plan = plan_make(&settings);
    int status = plan_check_selection(&plan, &settings);
    if (status != EXIT_AS_EXPECTED)
        return status;
    g_autoptr(GPtrArray) names = plan_names(&plan);
    for (unsigned i = 0; i < names->len; i++)
        puts(names->pdata[i]);
    return EXIT_AS_EXPECTED;
}
