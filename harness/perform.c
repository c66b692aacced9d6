#include "harness/perform.h"

json_t *perform_case(const Case *test, Trial *trial)
{
    const DeviceInfo *info = trial->device->info;
    Outcome *outcome = &trial->outcome;
    if (!info->compile_only || test->suite->tests_compiler)
        test->suite->run(test->spec, trial);
    else if (!trial->kernels->len)
        trial_skip(trial, "it has no kernel to compile");
    for (unsigned i = 0; i < trial->kernels->len; i++)
        outcome->emulated |= device_emulates(info, trial->kernels->pdata[i]);

    json_t *record = record_of_outcome(outcome);
    if (info->compile_only && !outcome->error && !outcome->forbidden)
        json_object_update_new(
            record,
            json_pack("{ss so si}", "status", status_names[STATUS_COMPILED], "reason",
                      json_sprintf("built for %s; nothing ran", info->api_version), "checked", 0));
    return record;
}
