#include "suites/lib/report.h"

#include "base/value_text.h"

#include <math.h>

void run_count(CaseRun *run, uint64_t checked, uint64_t undefined)
{
    run->result.checked += checked;
    run->result.undefined += undefined;
}

void run_forbid(CaseRun *run, const WrongValue *wrong, const char *what, ...)
{
    Mismatch *mismatch =
        case_result_forbid_at(&run->result, wrong->distance > 0 ? wrong->distance : INFINITY);
    if (!mismatch)
        return;
    va_list arguments;
    va_start(arguments, what);
    mismatch->what = g_strdup_vprintf(what, arguments);
    va_end(arguments);
    const MismatchSite *site = &wrong->site;
    mismatch->got = wrong->got ? g_strdup(wrong->got) : value_format_decimal(site->type, site->got);
    mismatch->exact =
        wrong->exact ? g_strdup(wrong->exact) : value_format_decimal(site->type, site->exact);
    mismatch->allowed = g_strdup(wrong->allowed);
    mismatch->bound = g_strdup(wrong->bound);
    mismatch->clause = g_strdup(wrong->clause);
    run_show(run, mismatch, site);
}

void run_stray(CaseRun *run, const Memory *memory, int64_t offset, uint8_t got, uint8_t exact,
               const char *place, ...)
{
    CaseResult *result = &run->result;
    if (result->stray_bytes++ > 0)
        return;
    va_list arguments;
    va_start(arguments, place);
    g_free(result->stray_place);
    result->stray_place = g_strdup_vprintf(place, arguments);
    va_end(arguments);
    if (run->repro_hooks)
        run->repro_hooks->see(run->repro_hooks->context, SYMPTOM_STRAY,
                              &(Mismatch){ result->stray_place, .ulp = NAN },
                              &(MismatchSite){ memory, DTYPE_U8, 0, offset, got, exact });
}

void run_label(CaseRun *run, const Memory *memory, const char *name, Dtype type, size_t count)
{
    if (run->repro_hooks && memory)
        run->repro_hooks->label(run->repro_hooks->context, memory, name, type, count);
}

void run_show(CaseRun *run, const Mismatch *mismatch, const MismatchSite *site)
{
    if (!run->repro_hooks || !mismatch)
        return;
    bool deviates = g_ptr_array_find(run->result.deviating, mismatch, NULL);
    run->repro_hooks->see(run->repro_hooks->context,
                          deviates ? SYMPTOM_DEVIATING : SYMPTOM_FORBIDDEN, mismatch, site);
}
