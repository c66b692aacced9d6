/* JUnit XML in the form that the strictest consumer, Jenkins's xunit plugin, accepts. */
#include "reports/views.h"

#include <libxml/xmlwriter.h>

typedef xmlTextWriterPtr Writer;

static void begin(Writer xml, const char *element)
{
    xmlTextWriterStartElement(xml, BAD_CAST element);
}

static void attribute(Writer xml, const char *name, const char *value)
{
    g_autofree char *clean = text_clean(value, -1);
    xmlTextWriterWriteAttribute(xml, BAD_CAST name, BAD_CAST clean);
}

static void content(Writer xml, const char *text)
{
    g_autofree char *clean = text_clean(text, -1);
    xmlTextWriterWriteString(xml, BAD_CAST clean);
}

static void time_attribute(Writer xml, double seconds)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    attribute(xml, "time", g_ascii_formatd(text, sizeof text, "%.3f", seconds));
}

static void count_attributes(Writer xml, const Group *group)
{
    const unsigned *counts = group->statuses;
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "tests", "%u", group->count);
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "failures", "%u", counts[STATUS_FAIL]);
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "errors", "%u",
                                      counts[STATUS_ERROR] + counts[STATUS_CRASH] +
                                          counts[STATUS_TIMEOUT]);
    time_attribute(xml, group->seconds);
}

static void write_case(Writer xml, const char *name, const char *class, const json_t *record)
{
    Status status = record_status(record);
    g_autofree char *details = record_details(record);
    begin(xml, "testcase");
    attribute(xml, "name", name);
    /* GitLab keeps one case for each name and class, so the class holds the device. */
    attribute(xml, "classname", class);
    time_attribute(xml, json_number_value(json_object_get(record, "seconds")));

    if (status != STATUS_PASS && status != STATUS_COMPILED) {
        begin(xml, status == STATUS_SKIP ? "skipped" : status == STATUS_FAIL ? "failure" : "error");
        attribute(xml, "type", status_names[status]);
        attribute(xml, "message", record_text(record, "reason"));
        content(xml, details);
        if (status != STATUS_SKIP && *record_text(record, "log")) {
            content(xml, "\n");
            content(xml, record_text(record, "log"));
        }
        xmlTextWriterEndElement(xml);
    } else if (*details || *record_text(record, "log")) {
        begin(xml, "system-out");
        content(xml, details);
        content(xml, record_text(record, "log"));
        xmlTextWriterEndElement(xml);
    }
    xmlTextWriterEndElement(xml);
}

static void write_property(Writer xml, const char *name, const char *value)
{
    begin(xml, "property");
    attribute(xml, "name", name);
    attribute(xml, "value", value);
    xmlTextWriterEndElement(xml);
}

static void begin_suite(Writer xml, const Run *run, const char *name, const Group *group)
{
    begin(xml, "testsuite");
    attribute(xml, "name", name);
    count_attributes(xml, group);
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "skipped", "%u", group->statuses[STATUS_SKIP]);
    attribute(xml, "timestamp", record_text(run->header, "started"));
    attribute(xml, "hostname", record_text(run->header, "host"));
}

static void write_group(Writer xml, const Run *run, const Group *group)
{
    g_autofree char *name = g_strjoin(".", group->device, group->suite, NULL);
    begin_suite(xml, run, name, group);
    begin(xml, "properties");
    const json_t *device = run_device(run, group->device);
    write_property(xml, "device", record_text(device, "name"));
    write_property(xml, "driver", record_text(device, "driver"));
    write_property(xml, "driver_version", record_text(device, "driver_version"));
    write_property(xml, "contract", record_text(device, "contract"));
    write_property(xml, "depth", record_text(run->header, "depth"));
    write_property(xml, "seed", record_text(run->header, "seed"));
    xmlTextWriterEndElement(xml);
    for (unsigned i = 0; i < group->count; i++) {
        g_autoptr(json_t) record = run_record(&group->results[i]);
        write_case(xml, group->results[i].name, name, record);
    }
    xmlTextWriterEndElement(xml);
}

/* Faults, and a run that did not finish, are errors of a suite of their own. */
static void write_faults(Writer xml, const Run *run, const Group *faults)
{
    const char *class = "gpuconform.run";
    begin_suite(xml, run, class, faults);
    for (unsigned i = 0; i < run->faults->len; i++) {
        const json_t *fault = run->faults->pdata[i];
        write_case(xml, record_text(fault, "name"), class, fault);
    }
    if (!run->complete) {
        g_autoptr(json_t) record =
            json_pack("{ss so}", "status", "error", "reason",
                      json_sprintf("the run is incomplete: %u of %u cases have a result",
                                   run->results->len, run->results->len + run->unrun->len));
        write_case(xml, "complete", class, record);
    }
    xmlTextWriterEndElement(xml);
}

char *junit_render(const Run *run)
{
    g_autoptr(GArray) groups = run_groups(run);
    Group faults = { .count = run->faults->len + !run->complete };
    faults.statuses[STATUS_ERROR] = faults.count;
    Group total = faults;
    for (unsigned i = 0; i < groups->len; i++) {
        const Group *group = &g_array_index(groups, Group, i);
        total.count += group->count;
        total.seconds += group->seconds;
        for (Status status = 0; status < STATUS_COUNT; status++)
            total.statuses[status] += group->statuses[status];
    }

    xmlBufferPtr buffer = xmlBufferCreate();
    xmlBufferSetAllocationScheme(buffer, XML_BUFFER_ALLOC_DOUBLEIT);
    Writer xml = xmlNewTextWriterMemory(buffer, 0);
    xmlTextWriterSetIndent(xml, 1);
    xmlTextWriterStartDocument(xml, NULL, "UTF-8", NULL);
    begin(xml, "testsuites");
    attribute(xml, "name", "gpuconform");
    count_attributes(xml, &total);
    if (faults.count)
        write_faults(xml, run, &faults);
    for (unsigned i = 0; i < groups->len; i++)
        write_group(xml, run, &g_array_index(groups, Group, i));
    xmlTextWriterEndDocument(xml);
    xmlFreeTextWriter(xml);
    char *text = g_strdup((const char *)xmlBufferContent(buffer));
    xmlBufferFree(buffer);
    return text;
}
