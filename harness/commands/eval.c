#include "harness/commands/call.h"
#include "harness/commands/commands.h"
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

static const char *verdict_of(const json_t *record)
{
    if (record_count(record, "forbidden"))
        return "forbidden";
    if (record_count(record, "undefined"))
        return record_count(record, "deviates") ? "undefined, deviates" : "undefined";
    return record_count(record, "deviates") ? "allowed, deviates" : "allowed";
}

static void print_result(const json_t *record, int id_width)
{
    const json_t *value = json_object_get(record, "value");
    printf("%-*s  ", id_width, record_text(record, "device"));
    if (!value || record_count(record, "stray_bytes") || record_count(record, "unwritten") ||
        record_status(record) == STATUS_ERROR) {
        printf("%s: %s\n", record_text(record, "status"), record_text(record, "reason"));
        return;
    }
    printf("%-24s %s", record_text(value, "got"), verdict_of(record));
    double ulp = json_number_value(json_object_get(value, "ulp"));
    if (ulp > 0)
        printf(", %.4g ulp off", ulp);
    if (json_is_true(json_object_get(record, "emulated")))
        printf(", emulated");
    printf("\n%*s  allowed: %s (%s)\n%*s  clause: %s\n", id_width, "",
           record_text(value, "allowed"), record_text(value, "bound"), id_width, "",
           record_text(value, "clause"));
    /* A case may check more than the value shown, such as what an atomic update returns. */
    const json_t *wrong = json_array_get(json_object_get(record, "worst"), 0);
    if (wrong && strcmp(record_text(wrong, "what"), record_text(value, "what")) != 0)
        printf("%*s  wrong: %s is %s, not %s\n", id_width, "", record_text(wrong, "what"),
               record_text(wrong, "got"), record_text(wrong, "exact"));
}

static int print_results(const Discovery *discovery, const json_t *results)
{
    int id_width = 0;
    const char *id;
    const json_t *record, *first_value = NULL;
    bool bad = false;
    json_object_foreach((json_t *)results, id, record) {
        id_width = MAX(id_width, (int)strlen(id));
        first_value = first_value ? first_value : json_object_get(record, "value");
        bad |= status_is_bad(record_status(record));
    }
    if (first_value)
        printf("%s is exactly %s\n\n", record_text(first_value, "what"),
               record_text(first_value, "exact"));
    for (unsigned i = 0; i < discovery->devices->len; i++) {
        record = json_object_get(results, ((const FoundDevice *)discovery->devices->pdata[i])->id);
        if (record)
            print_result(record, id_width);
        /* A device that was selected and gave no answer has not been tested. */
        bad |= !record;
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
    for (size_t i = 0; i < json_array_size(discovery.faults); i++)
        recorder_fault(&recorder, json_incref(json_array_get(discovery.faults, i)));
    supervise(discovery.devices, plan, &recorder);
    int status = recorder.error           ? complain_of(recorder.error)
                 : discovery.devices->len ? print_results(&discovery, recorder.results)
                                          : discovery_complain_empty(&discovery);
    if (!recorder.error && g_hash_table_size(recorder.fault_names))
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

    /* It is a suite's case, on this one input. */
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

    children_catch_signals();
    int status = evaluate(&settings, &plan);
    children_pass_on_signal();
    return status;
}
