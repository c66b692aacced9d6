#include "harness/runner/worker/run_case.h"

#include "suites/lib/oracle_operator.h"

json_t *worker_run_case(const Case *test, CaseRun *run)
{
    const DeviceInfo *info = run->device->info;
    CaseResult *result = &run->result;
    if (!info->compile_only || test->suite->tests_compiler)
        test->suite->run(test->spec, run);
    else if (!run->kernels->len)
        run_skip(run, "it has no kernel to compile");
    run_finish(run);
    for (unsigned i = 0; i < run->kernels->len; i++)
        result->emulated |= device_emulates(info, run->kernels->pdata[i]);

    json_t *record = record_of_case_result(result);
    if (info->compile_only && !result->error && !result->forbidden)
        json_object_update_new(
            record,
            json_pack("{ss so si}", "status", status_names[STATUS_COMPILED], "reason",
                      json_sprintf("built for %s; nothing ran", info->api_version), "checked", 0));
    return record;
}
