#include "harness/runner/task.h"

#include "harness/runner/agreement.h"
#include "harness/runner/retry.h"
#include "reports/journal/ranges.h"

/* A sweep reports a finished range this often, so that a stopped run loses no more than that. */
enum { PAUSE_MS = 2000 };

struct Task {
    Recorder *recorder;
    const FoundDevice *device;
    const Case *test;
    SelectedCase selected;
    CaseRecord *swept; /* the finished ranges, joined; or NULL */
    uint64_t next;     /* the first input that is not among them */
    /* The attempts at the case, or at the range that starts at `next`. A repeat that is like the
     * first attempt is counted but not kept. */
    GPtrArray *results;
    unsigned attempts;
    BuildRange first_build;
};

Task *task_new(Recorder *recorder, const FoundDevice *device, const Case *test,
               const SelectedCase *selected, const CaseRecord *progress)
{
    Task task = { recorder,
                  device,
                  test,
                  *selected,
                  .next = selected->part.first,
                  .results = record_list_new() };
    if (progress && progress->range.first == selected->part.first) {
        task.swept = record_copy(progress);
        task.next = progress->range.last + 1;
    }
    return g_memdup2(&task, sizeof task);
}

void task_free(Task *task)
{
    record_free(task->swept);
    g_ptr_array_unref(task->results);
    g_free(task);
}

unsigned task_case(const Task *task)
{
    return task->selected.index;
}

bool task_is_swept(const Task *task)
{
    return task->swept && task->next > task->selected.part.last;
}

/* NULL if there has been no such attempt. */
static CaseRecord *result_at(const Task *task, unsigned index)
{
    return index < task->results->len ? task->results->pdata[index] : NULL;
}

json_t *task_request(const Task *task)
{
    const CaseRecord *first = result_at(task, 0);
    json_t *request = json_pack("{si sb}", "case", task->selected.index, "send_kernel",
                                task->recorder->writer != NULL);
    if (!task->selected.sweeps)
        return request;
    /* Attempts can be compared only if they cover the same inputs. */
    bool is_repeat = first && first->range.is_set;
    uint64_t last = is_repeat ? first->range.last : task->selected.part.last;
    json_object_update_new(request,
                           json_pack("{sI sI si}", "from", (json_int_t)task->next, "to",
                                     (json_int_t)last, "pause_ms", is_repeat ? 0 : PAUSE_MS));
    return request;
}

static Attempt attempt_of(const Task *task, const CaseRecord *result)
{
    /* The verdict needs only a few fields, and most results are clean, so no deep copy is made. */
    CaseRecord annotated = *result;
    annotated.baseline = NULL;
    recorder_annotate(task->recorder, task->device, task->test, &annotated);
    Attempt attempt = { result->status, baseline_verdict(&annotated) };
    record_free(annotated.baseline);
    return attempt;
}

static RetryContext retry_context(const Task *task)
{
    const CaseRecord *swept = task->swept;
    return (RetryContext){
        .may_retry = task->recorder->writer != NULL,
        .repeat = task->recorder->settings->repeat,
        .in_batch = task->first_build.end - task->first_build.first > 1 || task->first_build.fused,
        .pass_is_provisional = task->selected.sweeps || task->test->compares_devices,
        .failure_is_confirmed =
            swept && swept->status == STATUS_FAIL && !case_record_is_flake(swept),
    };
}

static bool is_unexpected(const Task *task, const CaseRecord *result)
{
    RetryContext context = retry_context(task);
    return attempt_is_unexpected(&context, attempt_of(task, result));
}

/* Of attempts that differ, the record shows the first that went wrong unexpectedly, or else the
 * first that went wrong. */
static const CaseRecord *attempt_to_show(const Task *task)
{
    const CaseRecord *first_bad = NULL, *result;
    for (unsigned i = 0; (result = result_at(task, i)); i++) {
        if (status_is_bad(result->status) && is_unexpected(task, result))
            return result;
        if (status_is_bad(result->status) && !first_bad)
            first_bad = result;
    }
    return first_bad ? first_bad : result_at(task, 0);
}

static CaseRecord *outline(const CaseRecord *result)
{
    CaseRecord *brief = case_record_new(result->status, result->reason);
    for (unsigned i = 0; i < result->worst->len; i++)
        g_ptr_array_add(brief->worst, record_copy(result->worst->pdata[i]));
    return brief;
}

static CaseRecord *varying_result(const Task *task)
{
    const CaseRecord *shown = attempt_to_show(task), *result;
    CaseRecord *record = record_copy(shown);
    bool was_once_expected = false;
    for (unsigned i = 0; (result = result_at(task, i)); i++) {
        was_once_expected |= !is_unexpected(task, result);
        if (result != shown)
            g_ptr_array_add(record->attempts, outline(result));
    }
    /* A case that went wrong every time, though in different ways, is no flake. */
    if (!was_once_expected) {
        const CaseRecord *other = record->attempts->pdata[0];
        case_record_extend_reason(record, "again: %s", other->reason);
        g_ptr_array_set_size(record->attempts, 0);
    }
    return record;
}

/* The next run compares its first attempt with this record, so the worse of the two is kept. */
static CaseRecord *confirmed_result(const CaseRecord *first, const CaseRecord *second)
{
    g_autofree char *worse = failure_worsening(second, first);
    return record_copy(worse && first->status == STATUS_FAIL ? first : second);
}

static CaseRecord *batch_only_result(const CaseRecord *alone, const CaseRecord *in_batch)
{
    CaseRecord *record = record_copy(in_batch);
    record->only_in_batch = !status_is_bad(alone->status);
    if (record->only_in_batch)
        case_record_extend_reason(record, "only in its batch: it did not happen again alone");
    else
        case_record_extend_reason(record, "alone: %s", alone->reason);
    return record;
}

/* Takes the result, and adds it to the finished ranges. */
static void add_to_swept(Task *task, CaseRecord *result)
{
    if (task->swept) {
        ranges_join(task->swept, result);
        record_free(result);
    } else {
        task->swept = result;
    }
}

/* Records and frees the task. `last` is its result or that of its last range, or NULL. */
static void finish(Task *task, CaseRecord *last)
{
    if (last)
        add_to_swept(task, last);
    CaseRecord *record = g_steal_pointer(&task->swept);
    SweepRange part = task->selected.part, whole = task->selected.whole;
    if (task->selected.sweeps && (part.first != whole.first || part.last != whole.last)) {
        record->part = (RecordedRange){ true, part.first, part.last };
        record->whole = (RecordedRange){ true, whole.first, whole.last };
    }
    recorder_case(task->recorder, task->device, task->test, record);
    task_free(task);
}

static bool covers_its_range(const CaseRecord *result)
{
    bool is_all_undefined = result->status == STATUS_SKIP && result->undefined;
    return result->range.is_set && (status_is_judged(result->status) || is_all_undefined);
}

/* The attempt that got to the end of its range, or NULL. */
static const CaseRecord *finished_range(const Task *task, const CaseRecord *result)
{
    if (covers_its_range(result))
        return result;
    for (unsigned i = 0; case_record_is_flake(result) && i < task->results->len; i++) {
        if (covers_its_range(result_at(task, i)))
            return result_at(task, i);
    }
    return NULL;
}

/* Takes the result of all the attempts together. */
static TaskStep conclude(Task *task, CaseRecord *result)
{
    result->attempt = task->attempts;
    const CaseRecord *finished = task->selected.sweeps ? finished_range(task, result) : NULL;
    /* A range that crashed only once gets the figures of the attempt that finished. */
    if (finished && finished != result) {
        record_fill(result, finished);
        result->range = finished->range;
    }
    if (!finished || result->range.last >= task->selected.part.last) {
        finish(task, result);
        return TASK_DONE;
    }
    recorder_progress(task->recorder, task->device, task->test, result);
    task->next = result->range.last + 1;
    add_to_swept(task, result);
    task->attempts = 0;
    g_ptr_array_set_size(task->results, 0);
    return TASK_GOES_ON;
}

/* Forgets the last attempt if it only repeated the first. */
static void drop_repeat(Task *task)
{
    if (task->results->len > 1) {
        agreement_keep_repeat(result_at(task, 0), result_at(task, 1));
        g_ptr_array_set_size(task->results, 1);
    }
}

TaskStep task_ended(Task *task, CaseRecord *result, BuildRange *build)
{
    g_ptr_array_add(task->results, result);
    if (task->attempts++ == 0)
        task->first_build = *build;
    const CaseRecord *first = result_at(task, 0);
    RetryContext context = retry_context(task);
    switch (
        retry_decide(&context, task->attempts, attempt_of(task, first), attempt_of(task, result))) {
    case RETRY_IN_SAME_WORKER:
        drop_repeat(task);
        return TASK_GOES_ON;
    case RETRY_AS_BUILT:
        *build = task->first_build;
        return TASK_RETRY;
    case RETRY_ALONE:
        *build = (BuildRange){ task->selected.index, task->selected.index + 1, false };
        return TASK_RETRY;
    case RESULT_EXPECTED:
        drop_repeat(task);
        return conclude(task, g_ptr_array_steal_index(task->results, 0));
    case RESULT_CONFIRMED:
        return conclude(task, confirmed_result(first, result));
    case RESULT_NEEDS_BATCH:
        return conclude(task, batch_only_result(result_at(task, 1), result));
    default:
        return conclude(task, varying_result(task));
    }
}

void task_close(Task *task, const CaseRecord *result)
{
    const CaseRecord *unconfirmed = result_at(task, 0);
    if (unconfirmed && status_is_bad(unconfirmed->status))
        result = unconfirmed;
    finish(task, task_is_swept(task) ? NULL : record_copy(result));
}
