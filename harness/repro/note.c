/* Whatever a driver or a user wrote stands in indented blocks, where Markdown reads no markup. */
#include "harness/repro/note.h"

#include "config.h"
#include "harness/repro/symptom.h"
#include "suites/lib/repro_hooks.h"

static void append_block(GString *note, const char *text)
{
    g_autofree char *clean = text_clean(text, -1);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(clean), "\n", -1);
    for (char **line = lines; *line; line++)
        g_string_append_printf(note, "%s%s\n", **line ? "    " : "", *line);
    g_string_append_c(note, '\n');
}

static void append_row(GString *rows, const char *label, const char *text)
{
    if (*text)
        g_string_append_printf(rows, "%-10s %s\n", label, text);
}

static void append_bug(GString *note, const ReproSpec *spec, const CaseRecord *record)
{
    const json_t *mismatch = spec->failing->trace->mismatch;
    bool deviates = spec->status == STATUS_PASS;
    g_autoptr(GString) rows = g_string_new(NULL);
    if (!mismatch || member_integer(spec->failing->request, "symptom") == SYMPTOM_STRAY) {
        g_autofree char *summary = repro_summary(spec);
        g_string_append_printf(rows, "%s\n", summary);
        append_row(
            rows, "Clause",
            mismatch ? "a kernel changes only the memory that it stores to"
                     : "a valid program that uses only what the device claims must build and run");
    } else {
        double ulp = member_number(mismatch, "ulp");
        g_autofree char *error = ulp > 0 ? g_strdup_printf("%.4g ulp", ulp) : g_strdup("");
        append_row(rows, "Value", member_text(mismatch, "what"));
        append_row(rows, "Got", member_text(mismatch, "got"));
        append_row(rows, "Exact", member_text(mismatch, "exact"));
        append_row(rows, "Error", error);
        append_row(rows, deviates ? "Portable" : "Allowed", member_text(mismatch, "allowed"));
        append_row(rows, "Bound", member_text(mismatch, "bound"));
        append_row(rows, "Clause",
                   *member_text(mismatch, "clause") ? member_text(mismatch, "clause")
                   : !member_integer(mismatch, "memory")
                       ? "the API's rules for building programs"
                       : "the kernel's language, in which no step of this computation is inexact "
                         "or undefined");
    }
    append_row(rows, "Contract", record->contract);
    g_string_append(note, "## The bug\n\n");
    if (deviates)
        g_string_append(note, "This result is legal under the clause below. It deviates: it lies "
                              "outside the portable contract "
                              "(OpenCL's full-profile bounds, with IEEE 754 special values), or "
                              "outside a figure that is only documented.\n\n");
    append_block(note, rows->str);
}

static void append_device(GString *note, const DeviceRecord *device)
{
    g_autoptr(GString) text = g_string_new(NULL);
    append_row(text, "Device", device->name);
    append_row(text, "Driver", device->driver);
    append_row(text, "Version", device->driver_version);
    append_row(text, "API", device->api_version);
    append_row(text, "File", device->file);
    g_string_append(note, "## Where it was seen\n\n");
    append_block(note, text->str);
}

char *note_program_usage(const ReproSource *repro, const Verification *verification)
{
    GString *note = g_string_new(NULL);
    static const char *const outcomes[] = {
        [BUG_SHOWS_ALWAYS] = "There it printed:",
        [BUG_SHOWS_SOMETIMES] =
            "The bug does not show every time, so the program tries many times. "
            "When it showed, it printed:",
        [BUG_SHOWS_NEVER] =
            "**This program did not show the bug there**, though the case did. It printed:",
        [PROGRAM_NOT_RUN] = "The case showed the bug there with these inputs, but the program "
                            "could not be tried:",
    };
    g_string_append(
        note, "    make && ./repro\n\n"
              "It exits 1 while the bug is there, 0 once it is not, and 2 if it cannot run. ");
    bool compiles_only = repro_has_flag(repro, "COMPILES_ONLY");
    if (repro_has_flag(repro, "STANDS_IN"))
        g_string_append(note, "It only compiles, and sets the driver up to do that with no GPU. On "
                              "a real GPU, run it with `AS_IT_IS=1`. ");
    else if (compiles_only && repro->api->runtime)
        g_string_append(
            note, "It only compiles, and needs no GPU. An argument names another architecture. ");
    else if (compiles_only)
        g_string_append(note, "It only compiles. ");
    if (!compiles_only || repro->api->driver_suffix)
        g_string_append(note,
                        "An argument chooses the device, by its number or a part of its name. ");
    g_string_append_printf(note, "%s\n\n%s\n\n", repro->api->driver_advice,
                           outcomes[verification->kind]);
    append_block(note, verification->output ? verification->output : "");
    return g_string_free(note, false);
}

static void append_kernels(GString *note, GHashTable *files)
{
    enum { MOST_SHOWN = 4096 };
    g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(files), (GCompareFunc)strcmp);
    for (const GList *link = names; link; link = link->next) {
        const char *name = link->data;
        if (!g_str_has_prefix(name, "kernel"))
            continue;
        size_t size;
        const char *bytes = g_bytes_get_data(g_hash_table_lookup(files, name), &size);
        g_autofree char *source = g_strndup(bytes, size);
        g_string_append_printf(note, "## %s\n\n", name);
        if (g_str_has_suffix(name, ".spv"))
            g_string_append(note, "The module that the driver gets. It may have float controls "
                                  "and decorations that the source beside it does not show, so "
                                  "use this file rather than compiling that one.\n\n");
        else if (size > MOST_SHOWN)
            g_string_append(note, "It is too long to show here.\n\n");
        else
            append_block(note, source);
    }
}

char *note_text(const ReproSpec *spec, GHashTable *files, const char *usage,
                const CaseRecord *record, const RunError *batch, const GPtrArray *shrink_notes)
{
    GString *note = g_string_new(NULL);
    g_string_printf(note, "# %s`%s` on `%s`\n\n", batch ? "The batch of " : "",
                    member_text(spec->failing->request, "name"), spec->device->id);
    append_bug(note, spec, record);
    append_device(note, spec->device);
    g_string_append_printf(note, "## To reproduce it\n\n%s", usage);
    append_kernels(note, files);

    g_autoptr(GString) rows = g_string_new(NULL);
    const MismatchRecord *first = record_first_mismatch(record);
    append_row(rows, "Case", record->name);
    append_row(rows, "Run error", batch ? batch->name : "");
    append_row(rows, "Result", record->reason);
    append_row(rows, "Value", first ? first->what : "");
    append_row(rows, "Got", first ? first->got : "");
    append_row(rows, "Again", record->again);
    g_string_append(note, "## How it was found\n\nBy " PACKAGE_STRING ":\n\n");
    append_block(note, rows->str);
    for (unsigned i = 0; i < shrink_notes->len; i++)
        g_string_append_printf(note, "%s\n", (char *)shrink_notes->pdata[i]);
    if (*spec->failing->result->log) {
        g_string_append(note, "\nThe driver's log:\n\n");
        append_block(note, spec->failing->result->log);
    }
    return g_string_free(note, false);
}
