#include "harness/commands/commands.h"
#include "harness/runner/discovery.h"
#include "harness/runner/signals.h"

static const char examples[] = "Examples:\n"
                               "  gpuconform devices\n"
                               "  gpuconform devices --json --driver new=lvp_icd.json\n"
                               "  gpuconform devices --target gfx906 --target radv-vega20\n";

static void print_names(const char *title, const GPtrArray *names)
{
    printf("  %-9s", title);
    for (unsigned i = 0; i < names->len; i++)
        printf(" %s", (char *)names->pdata[i]);
    puts(names->len ? "" : " none");
}

static void print_device(const DeviceRecord *record)
{
    printf("%s\n  name      %s\n  driver    %s, %s\n  API       %s\n", record->id, record->name,
           record->driver, record->driver_version, record->api_version);
    if (*record->file)
        printf("  from      %s\n", record->file);
    if (record->compile_only)
        puts("  runs      nothing: its cases are only compiled");
    printf("  contract  %s\n", record->contract);
    print_names("types", record->types);
    print_names("features", record->features);

    /* Neighbours with one reason share a line. */
    const char *name, *previous = NULL;
    json_t *reason;
    json_object_foreach(record->lacks, name, reason) {
        if (previous && strcmp(previous, json_string_value(reason)) != 0)
            printf(": %s\n%11s", previous, "");
        printf("%s %s", previous ? "" : "  lacks    ", name);
        previous = json_string_value(reason);
    }
    if (previous)
        printf(": %s\n", previous);
    putchar('\n');
}

static void print_text(const Discovery *discovery)
{
    for (unsigned i = 0; i < discovery->devices->len; i++)
        print_device(((const FoundDevice *)discovery->devices->pdata[i])->record);
    for (unsigned i = 0; i < discovery->absent->len; i++) {
        g_autofree char *text = absence_text(discovery->absent->pdata[i]);
        printf("absent: %s\n", text);
    }
    for (unsigned i = 0; i < discovery->run_errors->len; i++) {
        const RunError *run_error = discovery->run_errors->pdata[i];
        printf("%s: %s: %s\n%s", status_names[run_error->result.status], run_error->name,
               run_error->result.reason, run_error->result.log);
    }
}

static void print_json(const Discovery *discovery)
{
    json_t *devices = json_array();
    for (unsigned i = 0; i < discovery->devices->len; i++)
        json_array_append_new(
            devices, record_to_json(((const FoundDevice *)discovery->devices->pdata[i])->record));
    g_autoptr(json_t) all = json_pack("{so so so}", "devices", devices, "absent",
                                      record_list_to_json(discovery->absent), "faults",
                                      record_list_to_json(discovery->run_errors));
    json_dumpf(all, stdout, JSON_INDENT(2));
    putchar('\n');
}

int command_devices(char **argv)
{
    gboolean as_json = false;
    const GOptionEntry entries[] = {
        { "json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON" },
        { 0 },
    };
    g_auto(Settings) settings = { 0 };
    g_auto(Discovery) discovery = { 0 };
    g_autoptr(GError) error = NULL;
    if (!settings_parse(&settings, argv, OPTIONS_DEVICES | OPTIONS_TARGETS, examples, entries,
                        &error))
        return complain_of(error);
    signals_catch();
    bool searched = discover(&discovery, &settings, &error);
    if (signal_caught())
        discovery_clear(&discovery);
    signal_pass_on();
    if (!searched)
        return complain_of(error);

    (as_json ? print_json : print_text)(&discovery);
    if (discovery.run_errors->len)
        return EXIT_UNEXPECTED;
    return discovery.devices->len ? EXIT_AS_EXPECTED : discovery_complain_empty(&discovery);
}
