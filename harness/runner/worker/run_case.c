#include "harness/runner/worker/run_case.h"

#include "suites/lib/oracle_operator.h"

CaseRecord *worker_run_case(const Case *test, CaseRun *run)
{
    const DeviceInfo *info = run->device->info;
    CaseResult *result = &run->result;
    if (!info->compile_only || test->suite->tests_compiler)
        test->suite->run(test->spec, run);
    else if (!run->kernels->len)
        run_skip(run, SKIP_REQUESTED, "it has no kernel to compile");
    run_finish(run);
    for (unsigned i = 0; i < run->kernels->len; i++)
        result->emulated |= device_emulates(info, run->kernels->pdata[i]);

    CaseRecord *record = record_of_case_result(result);
    if (info->compile_only && !result->error && !result->forbidden) {
        g_autoptr(CaseRecord) compiled = case_record_new(STATUS_COMPILED, NULL);
        field_printf(&compiled->reason, "built for %s; nothing ran", info->name);
        case_record_set_status(record, compiled);
        record->checked = 0;
    }
    return record;
}
