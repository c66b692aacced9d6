#include "harness/commands/call.h"
#include "harness/commands/commands.h"
#include "harness/runner/signals.h"
#include "harness/runner/supervisor.h"

static const char examples[] = CALL_VALUES_HELP
    "Examples:\n"
    "  gpuconform eval --op tanh --dtype f32 --in 89\n"
    "  gpuconform eval --op pow --dtype f16 --in -2,3 -d vulkan\n"
    "  gpuconform eval --op exp --dtype f8e4m3fn --variant viaf32 --in 6.5\n"
    "  gpuconform eval --op tof16 --dtype f32 --variant rtz --in 1e6\n"
    "  gpuconform eval --op rem --dtype i32 --in -7,2\n"
    "  gpuconform eval --op atomic.add --dtype f32 --variant local --in 1,0x1p-24\n"
    "  gpuconform eval --op reduce.argmax --dtype u8 --in 3,9,4,9\n";

static const char *verdict_of(const CaseRecord *record)
{
    if (record->forbidden)
        return "forbidden";
    if (record->undefined)
        return record->deviates ? "undefined, deviates" : "undefined";
    return record->deviates ? "allowed, deviates" : "allowed";
}

static void print_result(const CaseRecord *record, int id_width)
{
    const MismatchRecord *value = record->value;
    printf("%-*s  ", id_width, record->device);
    if (!value || record->stray_bytes || record->unwritten || record->status == STATUS_ERROR) {
        printf("%s: %s\n", status_names[record->status], record->reason);
        return;
    }
    printf("%-24s %s", value->got, verdict_of(record));
    if (value->ulp > 0)
        printf(", %.4g ulp off", value->ulp);
    if (record->emulated)
        printf(", emulated");
    printf("\n%*s  allowed: %s (%s)\n%*s  clause: %s\n", id_width, "", value->allowed, value->bound,
           id_width, "", value->clause);
    /* A case may check more than the value shown, such as what an atomic update returns. */
    const MismatchRecord *wrong = first_mismatch(record->worst);
    if (wrong && strcmp(wrong->what, value->what) != 0)
        printf("%*s  wrong: %s is %s, not %s\n", id_width, "", wrong->what, wrong->got,
               wrong->exact);
}

static int print_results(const Discovery *discovery, const GPtrArray *results)
{
    int id_width = 0;
    const MismatchRecord *first_value = NULL;
    /* A device that was selected and gave no answer has not been tested. */
    bool bad = results->len < discovery->devices->len;
    for (unsigned i = 0; i < results->len; i++) {
        const CaseRecord *record = results->pdata[i];
        id_width = MAX(id_width, (int)strlen(record->device));
        first_value = first_value ? first_value : record->value;
        bad |= status_is_bad(record->status);
    }
    if (first_value)
        printf("%s is exactly %s\n\n", first_value->what, first_value->exact);
    for (unsigned i = 0; i < discovery->devices->len; i++) {
        const FoundDevice *device = discovery->devices->pdata[i];
        for (unsigned k = 0; k < results->len; k++) {
            if (strcmp(((const CaseRecord *)results->pdata[k])->device, device->id) == 0)
                print_result(results->pdata[k], id_width);
        }
    }
    return bad ? EXIT_UNEXPECTED : first_value ? EXIT_AS_EXPECTED : EXIT_NOTHING_TO_DO;
}

static int evaluate(const Settings *settings, const Plan *plan)
{
    g_autoptr(GError) error = NULL;
    g_auto(Discovery) discovery = { 0 };
    if (!discover(&discovery, settings, &error))
        return complain_of(error);

    Recorder recorder = recorder_new(NULL, settings);
    for (unsigned i = 0; i < discovery.run_errors->len; i++)
        recorder_run_error(&recorder, discovery.run_errors->pdata[i]);
    supervise(discovery.devices, plan, &recorder);
    int status = recorder.error           ? complain_of(recorder.error)
                 : discovery.devices->len ? print_results(&discovery, recorder.results)
                                          : discovery_complain_empty(&discovery);
    if (!recorder.error && g_hash_table_size(recorder.run_error_names))
        status = EXIT_UNEXPECTED;
    recorder_clear(&recorder);
    return status;
}

int command_eval(char **argv)
{
    g_auto(Call) call = { 0 };
    const GOptionEntry entries[] = { CALL_OPTIONS(call), { 0 } };
    g_auto(Settings) settings = { 0 };
    g_autoptr(GError) error = NULL;
    if (!settings_parse(&settings, argv, OPTIONS_DEVICES | OPTIONS_TARGETS | OPTIONS_CONTRACT,
                        examples, entries, &error) ||
        !call_read(&call, entries, &error))
        return complain(EXIT_USAGE, "%s", error->message);

    /* The call is evaluated by running a suite's case on this one input. */
    settings.only_case = call.case_name;
    settings.only_operands = call.operands;
    settings.only_count = call.operand_count;
    settings.depth = DEPTH_FULL;
    settings.batch = false;
    g_auto(Plan) plan = plan_make(&settings);
    if (!plan.selected)
        return complain(EXIT_NOTHING_TO_DO, "no API has %s for %s%s%s: there is no case %s",
                        call.op_text, call.type_text, call.variant_text ? " as " : "",
                        call.variant_text ? call.variant_text : "", call.case_name);

    signals_catch();
    int status = evaluate(&settings, &plan);
    signal_pass_on();
    return status;
}
