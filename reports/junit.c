/* JUnit XML in the form that the strictest consumer, Jenkins's xunit plugin, accepts. */
#include "reports/journal/weak_pass.h"
#include "reports/views.h"

#include <libxml/xmlwriter.h>

/* GitLab takes files of under 30 MB. A file is closed once it has this much. */
enum { FULL_FILE = 25 * 1000 * 1000 };

typedef xmlTextWriterPtr Writer;

typedef struct {
    unsigned tests, failures, errors, skipped;
    double seconds;
} Counts;

/* Elements with their counts, which have to stand before them. */
typedef struct {
    xmlBufferPtr buffer;
    Writer xml;
    Counts counts;
} Fragment;

typedef struct {
    const Run *run;
    Fragment file, suite;
    unsigned parts;
    FileSink *sink;
    void *context;
    GError *error;
} Output;

static Fragment fragment_new(void)
{
    xmlBufferPtr buffer = xmlBufferCreate();
    xmlBufferSetAllocationScheme(buffer, XML_BUFFER_ALLOC_DOUBLEIT);
    Writer xml = xmlNewTextWriterMemory(buffer, 0);
    xmlTextWriterSetIndent(xml, 1);
    return (Fragment){ buffer, xml };
}

static const char *fragment_text(const Fragment *fragment)
{
    xmlTextWriterFlush(fragment->xml);
    return (const char *)xmlBufferContent(fragment->buffer);
}

static void fragment_clear(Fragment *fragment)
{
    xmlFreeTextWriter(fragment->xml);
    xmlBufferFree(fragment->buffer);
}

static void begin(Writer xml, const char *element)
{
    xmlTextWriterStartElement(xml, BAD_CAST element);
}

/* Ends the open element with the fragment as its content, and empties the fragment. */
static void end_with(Writer xml, Fragment *fragment)
{
    xmlTextWriterWriteRaw(xml, BAD_CAST "\n");
    xmlTextWriterWriteRaw(xml, BAD_CAST fragment_text(fragment));
    xmlTextWriterEndElement(xml);
    fragment_clear(fragment);
    *fragment = fragment_new();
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

static void count_attributes(Writer xml, const Counts *counts)
{
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "tests", "%u", counts->tests);
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "failures", "%u", counts->failures);
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "errors", "%u", counts->errors);
    time_attribute(xml, counts->seconds);
}

static void write_note(Writer xml, const char *element, const char *type, const char *message,
                       const char *body, const char *log)
{
    begin(xml, element);
    if (type) {
        attribute(xml, "type", type);
        attribute(xml, "message", message);
    }
    content(xml, body);
    if (*log) {
        content(xml, "\n");
        content(xml, log);
    }
    xmlTextWriterEndElement(xml);
}

/* NULL for a pass. What keeps the job green without being a pass is skipped, to stay in sight. */
static const char *element_of(const Result *result, Counts *counts)
{
    if (result->unexpected) {
        bool is_error = result->status >= STATUS_ERROR;
        *(is_error ? &counts->errors : &counts->failures) += 1;
        return is_error ? "error" : "failure";
    }
    if (result->status != STATUS_SKIP && !status_is_bad(result->status))
        return NULL;
    counts->skipped++;
    return "skipped";
}

/* `record` may be NULL if the result says all. */
static void write_case(Fragment *suite, const Result *result, const char *class,
                       const json_t *record)
{
    Writer xml = suite->xml;
    begin(xml, "testcase");
    attribute(xml, "name", result->name);
    /* GitLab keeps one case for each name and class, so the class holds the device. */
    attribute(xml, "classname", class);
    time_attribute(xml, result->seconds);
    suite->counts.tests++;
    suite->counts.seconds += result->seconds;

    g_autofree char *standing = record ? standing_text(record) : NULL;
    g_autofree char *details = record ? record_details(record) : NULL;
    const char *separator = standing && *result->reason ? ": " : "";
    g_autofree char *message =
        g_strconcat(standing ? standing : "", separator, result->reason, NULL);
    g_autofree char *weakness = weak_pass_text(result);
    g_autofree char *body =
        g_strconcat(standing ? standing : "", standing ? "\n" : "", weakness ? weakness : "",
                    weakness ? "\n" : "", details ? details : message, NULL);
    const char *log = result->status == STATUS_SKIP ? "" : record_text(record, "log");
    const char *element = element_of(result, &suite->counts), *type = status_names[result->status];
    if (element)
        write_note(xml, element, type, message, body, log);
    else if (*body || *log)
        write_note(xml, "system-out", NULL, NULL, body, log);
    if (json_object_get(record, "attempts"))
        write_note(xml, result->status >= STATUS_ERROR ? "flakyError" : "flakyFailure", type,
                   result->reason, body, "");
    xmlTextWriterEndElement(xml);
}

static void write_properties(Writer xml, const Run *run, const json_t *device)
{
    const json_t *header = run_header_of(run, device);
    const char *chosen = record_text(json_object_get(header, "options"), "contract");
    const char *const properties[][2] = {
        { "device", record_text(device, "name") },
        { "driver", record_text(device, "driver") },
        { "driver_version", record_text(device, "driver_version") },
        { "contract", *chosen ? chosen : record_text(device, "contract") },
        { "depth", record_text(header, "depth") },
        { "seed", record_text(header, "seed") },
    };
    begin(xml, "properties");
    for (size_t i = 0; i < G_N_ELEMENTS(properties); i++) {
        begin(xml, "property");
        attribute(xml, "name", properties[i][0]);
        attribute(xml, "value", properties[i][1]);
        xmlTextWriterEndElement(xml);
    }
    xmlTextWriterEndElement(xml);
}

/* `device` is NULL for the suite of faults. */
static void close_suite(Output *output, const char *name, const json_t *device)
{
    Writer xml = output->file.xml;
    Counts own = output->suite.counts, *total = &output->file.counts;
    if (!own.tests)
        return;
    *total = (Counts){ total->tests + own.tests, total->failures + own.failures,
                       total->errors + own.errors, .seconds = total->seconds + own.seconds };
    begin(xml, "testsuite");
    attribute(xml, "name", name);
    count_attributes(xml, &own);
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "skipped", "%u", own.skipped);
    attribute(xml, "timestamp", record_text(output->run->header, "started"));
    attribute(xml, "hostname", record_text(output->run->header, "host"));
    if (device)
        write_properties(xml, output->run, device);
    end_with(xml, &output->suite);
}

static void close_file(Output *output)
{
    Fragment document = fragment_new();
    xmlTextWriterStartDocument(document.xml, NULL, "UTF-8", NULL);
    begin(document.xml, "testsuites");
    attribute(document.xml, "name", "gpuconform");
    count_attributes(document.xml, &output->file.counts);
    end_with(document.xml, &output->file);
    xmlTextWriterEndDocument(document.xml);
    g_autofree char *name = junit_name(++output->parts);
    if (!output->error)
        output->sink(name, fragment_text(&document), output->context, &output->error);
    fragment_clear(&document);
}

static void make_room(Output *output, const char *suite, const json_t *device)
{
    if (xmlBufferLength(output->file.buffer) + xmlBufferLength(output->suite.buffer) < FULL_FILE)
        return;
    close_suite(output, suite, device);
    close_file(output);
}

static void write_group(Output *output, const Group *group)
{
    g_autofree char *name = g_strjoin(".", group->device, group->suite, NULL);
    const json_t *device = run_device(output->run, group->device);
    for (const Result *result = group->results; result < group->results + group->count; result++) {
        bool says_more = result->standing != STANDING_CLEAN || result->deviates || result->has_log;
        g_autoptr(json_t) record = says_more ? run_record(result) : NULL;
        make_room(output, name, device);
        write_case(&output->suite, result, name, record);
    }
    close_suite(output, name, device);
}

static void write_fault(Output *output, const char *class, const json_t *fault)
{
    Result result = { .name = record_text(fault, "name"),
                      .reason = record_text(fault, "reason"),
                      .status = MAX(record_status(fault), STATUS_ERROR),
                      .unexpected = fault_is_unexpected(fault) };
    make_room(output, class, NULL);
    write_case(&output->suite, &result, class, fault);
}

/* Faults, and a run that did not finish, are errors of a suite of their own. */
static void write_faults(Output *output)
{
    const Run *run = output->run;
    const char *class = "gpuconform.run";
    for (unsigned i = 0; i < run->faults->len; i++)
        write_fault(output, class, run->faults->pdata[i]);
    if (!run->complete) {
        g_autofree char *shortfall = run_shortfall(run);
        g_autoptr(json_t) fault = json_pack("{ss ss ss+}", "name", "complete", "status", "error",
                                            "reason", "the run is incomplete: ", shortfall);
        write_fault(output, class, fault);
    }
    close_suite(output, class, NULL);
}

char *junit_name(unsigned part)
{
    return part == 1 ? g_strdup(JUNIT_NAME) : g_strdup_printf("junit-%u.xml", part);
}

unsigned junit_write(const Run *run, FileSink *sink, void *context, GError **error)
{
    Output output = { run, fragment_new(), fragment_new(), .sink = sink, .context = context };
    g_autoptr(GArray) groups = run_groups(run);
    write_faults(&output);
    for (unsigned i = 0; i < groups->len && !output.error; i++)
        write_group(&output, &g_array_index(groups, Group, i));
    close_file(&output);
    fragment_clear(&output.file);
    fragment_clear(&output.suite);
    if (output.error)
        g_propagate_error(error, output.error);
    return output.error ? 0 : output.parts;
}
