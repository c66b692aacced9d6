/* JUnit XML in the form that the strictest consumer, Jenkins's xunit plugin, accepts. */
#include "reports/journal/explain.h"
#include "reports/journal/skip_cause.h"
#include "reports/journal/weak_pass.h"
#include "reports/views.h"

#include <libxml/xmlwriter.h>

/* GitLab takes files of under 30 MB. A file is closed once it has this much. */
enum { FULL_FILE = 25 * 1000 * 1000 };

typedef struct {
    unsigned tests, failures, errors, skipped;
    double seconds;
} JunitCounts;

/* Elements that are held back, because their counts go into the tag that comes before them. */
typedef struct {
    xmlBufferPtr buffer;
    xmlTextWriterPtr xml;
    JunitCounts counts;
} XmlFragment;

typedef struct {
    const Journal *journal;
    XmlFragment file, suite;
    unsigned parts;
    FileSink *sink;
    void *context;
    GError *error;
} JunitOutput;

static XmlFragment fragment_new(void)
{
    xmlBufferPtr buffer = xmlBufferCreate();
    xmlBufferSetAllocationScheme(buffer, XML_BUFFER_ALLOC_DOUBLEIT);
    xmlTextWriterPtr xml = xmlNewTextWriterMemory(buffer, 0);
    xmlTextWriterSetIndent(xml, 1);
    return (XmlFragment){ buffer, xml };
}

static const char *fragment_text(const XmlFragment *fragment)
{
    xmlTextWriterFlush(fragment->xml);
    return (const char *)xmlBufferContent(fragment->buffer);
}

static void fragment_clear(XmlFragment *fragment)
{
    xmlFreeTextWriter(fragment->xml);
    xmlBufferFree(fragment->buffer);
}

static void begin(xmlTextWriterPtr xml, const char *element)
{
    xmlTextWriterStartElement(xml, BAD_CAST element);
}

/* Ends the open element with the fragment as its content, and empties the fragment. */
static void end_with(xmlTextWriterPtr xml, XmlFragment *fragment)
{
    xmlTextWriterWriteRaw(xml, BAD_CAST "\n");
    xmlTextWriterWriteRaw(xml, BAD_CAST fragment_text(fragment));
    xmlTextWriterEndElement(xml);
    fragment_clear(fragment);
    *fragment = fragment_new();
}

static void attribute(xmlTextWriterPtr xml, const char *name, const char *value)
{
    g_autofree char *clean = text_clean(value, -1);
    xmlTextWriterWriteAttribute(xml, BAD_CAST name, BAD_CAST clean);
}

static void content(xmlTextWriterPtr xml, const char *text)
{
    g_autofree char *clean = text_clean(text, -1);
    xmlTextWriterWriteString(xml, BAD_CAST clean);
}

static void time_attribute(xmlTextWriterPtr xml, double seconds)
{
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    attribute(xml, "time", g_ascii_formatd(text, sizeof text, "%.3f", seconds));
}

static void count_attributes(xmlTextWriterPtr xml, const JunitCounts *counts)
{
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "tests", "%u", counts->tests);
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "failures", "%u", counts->failures);
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "errors", "%u", counts->errors);
    time_attribute(xml, counts->seconds);
}

static void write_note(xmlTextWriterPtr xml, const char *element, const char *type,
                       const char *message, const char *body, const char *log)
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

/* Returns NULL for a pass. A known failure or flake is marked as skipped, so that it stays visible
 * and the job stays green. */
static const char *element_of(const CaseSummary *result, JunitCounts *counts)
{
    if (result->unexpected) {
        bool is_error = status_is_abnormal(result->status);
        *(is_error ? &counts->errors : &counts->failures) += 1;
        return is_error ? "error" : "failure";
    }
    if (result->status != STATUS_SKIP && !status_is_bad(result->status))
        return NULL;
    counts->skipped++;
    return "skipped";
}

/* `record` may be NULL if it holds nothing more than the summary. */
static void write_case(XmlFragment *suite, const CaseSummary *result, const char *class,
                       const CaseRecord *record)
{
    xmlTextWriterPtr xml = suite->xml;
    begin(xml, "testcase");
    attribute(xml, "name", result->name);
    /* GitLab keeps one case for each name and class, so the class holds the device. */
    attribute(xml, "classname", class);
    time_attribute(xml, result->seconds);
    suite->counts.tests++;
    suite->counts.seconds += result->seconds;

    g_autofree char *verdict = record ? baseline_verdict_text(record) : NULL;
    g_autofree char *details = record ? explain_result(record) : NULL;
    g_autofree char *reason =
        result->status == STATUS_SKIP
            ? g_strdup_printf("%s (%s)", result->reason, skip_kind_texts[result->skip_kind])
            : g_strdup(result->reason);
    const char *separator = verdict && *reason ? ": " : "";
    g_autofree char *message = g_strconcat(verdict ? verdict : "", separator, reason, NULL);
    g_autofree char *weakness = weak_pass_text(result);
    g_autofree char *body =
        g_strconcat(verdict ? verdict : "", verdict ? "\n" : "", weakness ? weakness : "",
                    weakness ? "\n" : "", details ? details : message, NULL);
    const char *log = record && result->status != STATUS_SKIP ? record->log : "";
    const char *element = element_of(result, &suite->counts), *type = status_names[result->status];
    if (element)
        write_note(xml, element, type, message, body, log);
    else if (*body || *log)
        write_note(xml, "system-out", NULL, NULL, body, log);
    if (record && case_record_is_flake(record))
        write_note(xml, status_is_abnormal(result->status) ? "flakyError" : "flakyFailure", type,
                   result->reason, body, "");
    xmlTextWriterEndElement(xml);
}

static void write_properties(xmlTextWriterPtr xml, const Journal *journal,
                             const DeviceRecord *device)
{
    const RunHeader *header = journal_header_of(journal, device);
    const char *chosen = header->options->contract;
    const char *const properties[][2] = {
        { "device", device->name },
        { "driver", device->driver },
        { "driver_version", device->driver_version },
        { "contract", *chosen ? chosen : device->contract },
        { "depth", header->depth },
        { "seed", header->seed },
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

/* `device` is NULL for the suite of run errors. */
static void close_suite(JunitOutput *output, const char *name, const DeviceRecord *device)
{
    xmlTextWriterPtr xml = output->file.xml;
    JunitCounts own = output->suite.counts, *total = &output->file.counts;
    if (!own.tests)
        return;
    *total = (JunitCounts){ total->tests + own.tests, total->failures + own.failures,
                            total->errors + own.errors, .seconds = total->seconds + own.seconds };
    begin(xml, "testsuite");
    attribute(xml, "name", name);
    count_attributes(xml, &own);
    xmlTextWriterWriteFormatAttribute(xml, BAD_CAST "skipped", "%u", own.skipped);
    attribute(xml, "timestamp", output->journal->header->started);
    attribute(xml, "hostname", output->journal->header->host);
    if (device)
        write_properties(xml, output->journal, device);
    end_with(xml, &output->suite);
}

static void close_file(JunitOutput *output)
{
    XmlFragment document = fragment_new();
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

static void start_next_file_if_full(JunitOutput *output, const char *suite,
                                    const DeviceRecord *device)
{
    if (xmlBufferLength(output->file.buffer) + xmlBufferLength(output->suite.buffer) < FULL_FILE)
        return;
    close_suite(output, suite, device);
    close_file(output);
}

static void write_group(JunitOutput *output, const SuiteSummary *group)
{
    g_autofree char *name = g_strjoin(".", group->device, group->suite, NULL);
    const DeviceRecord *device = journal_device(output->journal, group->device);
    for (const CaseSummary *result = group->results; result < group->results + group->count;
         result++) {
        bool says_more = result->verdict != BASELINE_CLEAN || result->deviates || result->has_log;
        g_autoptr(CaseRecord) record = says_more ? summary_record(result) : NULL;
        start_next_file_if_full(output, name, device);
        write_case(&output->suite, result, name, record);
    }
    close_suite(output, name, device);
}

static void write_run_error(JunitOutput *output, const char *class, const RunError *run_error)
{
    CaseSummary result = { .name = run_error->name,
                           .reason = run_error->result.reason,
                           .status = MAX(run_error->result.status, STATUS_ERROR),
                           .unexpected = run_error_is_unexpected(run_error) };
    start_next_file_if_full(output, class, NULL);
    write_case(&output->suite, &result, class, &run_error->result);
}

/* Run errors, and a run that did not finish, are errors of a suite of their own. */
static void write_run_errors(JunitOutput *output)
{
    const Journal *journal = output->journal;
    const char *class = "gpuconform.run";
    for (unsigned i = 0; i < journal->run_errors->len; i++)
        write_run_error(output, class, journal->run_errors->pdata[i]);
    if (!journal->complete) {
        g_autofree char *shortfall = journal_shortfall(journal);
        g_autofree char *reason = g_strconcat("the run is incomplete: ", shortfall, NULL);
        g_autoptr(RunError) run_error = run_error_new(reason, "complete");
        write_run_error(output, class, run_error);
    }
    close_suite(output, class, NULL);
}

char *junit_name(unsigned part)
{
    return part == 1 ? g_strdup(JUNIT_NAME) : g_strdup_printf("junit-%u.xml", part);
}

unsigned junit_write(const Journal *journal, FileSink *sink, void *context, GError **error)
{
    JunitOutput output = { journal, fragment_new(), fragment_new(), .sink = sink,
                           .context = context };
    g_autoptr(GArray) groups = journal_suites(journal);
    write_run_errors(&output);
    for (unsigned i = 0; i < groups->len && !output.error; i++)
        write_group(&output, &g_array_index(groups, SuiteSummary, i));
    close_file(&output);
    fragment_clear(&output.file);
    fragment_clear(&output.suite);
    if (output.error)
        g_propagate_error(error, output.error);
    return output.error ? 0 : output.parts;
}
