/* What NVRTC and hiprtc show of the code that they have made. */
#include "backends/rtc/ptx.h"

/* The compilers' outputs have a NUL added, and PTX has one of its own too. */
static void add_code(Dump *dump, const char *name, GBytes *code, bool is_text)
{
    const char *bytes = g_bytes_get_data(code, NULL);
    dump_add(dump, name, bytes, is_text ? strlen(bytes) : g_bytes_get_size(code) - 1);
}

/* A cubin does not record spills. Only ptxas tells of them, and only when it is asked to, so the
 * unit is compiled a second time for its log. */
static bool add_ptxas_report(const Context *context, const CompileUnit *unit, Dump *dump,
                             GError **error)
{
    static const struct {
        const char *name, *pattern;
    } figures[] = {
        { "registers", "Used (\\d+) registers" },
        { "spill stores in bytes", "(\\d+) bytes spill stores" },
        { "spill loads in bytes", "(\\d+) bytes spill loads" },
        { "stack frame in bytes", "(\\d+) bytes stack frame" },
        { "shared memory in bytes", "(\\d+) bytes smem" },
    };
    g_autofree char *log = NULL;
    if (unit->language == LANGUAGE_PTX)
        g_bytes_unref(ptxas_assemble(context, unit, &log, error));
    else
        log = compiler_log(unit, "--ptxas-options=-v", error);
    if (!log)
        return false;
    dump_add(dump, "build.log", log, strlen(log));
    g_auto(GStrv) reports = g_strsplit(log, "Compiling entry function '", -1);
    for (char **report = reports + !!*reports; *report; report++) {
        g_string_append_printf(dump->statistics, "%.*s\n", (int)strcspn(*report, "'"), *report);
        for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
            g_auto(GStrv) parts = g_regex_split_simple(figures[i].pattern, *report, G_REGEX_RAW, 0);
            if (g_strv_length(parts) > 1)
                g_string_append_printf(dump->statistics, "  %s: %s\n", figures[i].name, parts[1]);
        }
    }
    return true;
}

bool rtc_dump(const Context *context, const CompileUnit *unit, GBytes *code, GBytes *ptx,
              Dump *dump, GError **error)
{
    if (context->vendor == VENDOR_AMD) {
        add_code(dump, "program.hsaco", code, false);
        code_object_statistics(code, dump->statistics);
        return true;
    }
    bool is_ptx = unit->language == LANGUAGE_PTX;
    if (!is_ptx)
        add_code(dump, "program.ptx", ptx, true);
    if (is_ptx ? !context->compile_only : compiler_gives_ptx(context))
        return true;
    add_code(dump, "program.cubin", code, false);
    return add_ptxas_report(context, unit, dump, error);
}
