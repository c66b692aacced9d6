#include "harness/commands/commands.h"
#include "harness/runner/child.h"
#include "harness/runner/discovery.h"

static const char examples[] = "Examples:\n"
                               "  gpuconform devices\n"
                               "  gpuconform devices --json --driver new=lvp_icd.json\n"
                               "  gpuconform devices --target gfx906 --target sm_90\n";

static void print_names(const char *title, const json_t *names)
{
    printf("  %-9s", title);
    for (size_t i = 0; i < json_array_size(names); i++)
        printf(" %s", json_string_value(json_array_get(names, i)));
    puts(json_array_size(names) ? "" : " none");
}

static void print_device(const json_t *record)
{
    printf("%s\n  name      %s\n  driver    %s, %s\n  API       %s\n", record_text(record, "id"),
           record_text(record, "name"), record_text(record, "driver"),
           record_text(record, "driver_version"), record_text(record, "api_version"));
    if (*record_text(record, "file"))
        printf("  from      %s\n", record_text(record, "file"));
    if (json_is_true(json_object_get(record, "compile_only")))
        puts("  runs      nothing: its cases are only compiled");
    printf("  contract  %s\n", record_text(record, "contract"));
    print_names("types", json_object_get(record, "types"));
    print_names("features", json_object_get(record, "features"));

    /* Neighbours with one reason share a line. */
    const char *name, *previous = NULL;
    json_t *reason;
    json_object_foreach(json_object_get(record, "lacks"), name, reason) {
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
    for (size_t i = 0; i < json_array_size(discovery->absent); i++) {
        g_autofree char *text = absence_text(json_array_get(discovery->absent, i));
        printf("absent: %s\n", text);
    }
    for (size_t i = 0; i < json_array_size(discovery->faults); i++) {
        const json_t *fault = json_array_get(discovery->faults, i);
        printf("%s: %s: %s\n%s", record_text(fault, "status"), record_text(fault, "name"),
               record_text(fault, "reason"), record_text(fault, "log"));
    }
}

static void print_json(const Discovery *discovery)
{
    json_t *devices = json_array();
    for (unsigned i = 0; i < discovery->devices->len; i++)
        json_array_append(devices, ((const FoundDevice *)discovery->devices->pdata[i])->record);
    g_autoptr(json_t) all = json_pack("{so sO sO}", "devices", devices, "absent", discovery->absent,
                                      "faults", discovery->faults);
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
    children_catch_signals();
    bool searched = discover(&discovery, &settings, &error);
    if (children_interrupted())
        discovery_clear(&discovery);
    children_pass_on_signal();
    if (!searched)
        return complain_of(error);

    (as_json ? print_json : print_text)(&discovery);
    if (json_array_size(discovery.faults))
        return EXIT_UNEXPECTED;
    return discovery.devices->len ? EXIT_AS_EXPECTED : discovery_complain_empty(&discovery);
}
