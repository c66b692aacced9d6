#include "harness/runner/task.h"

#include "harness/runner/agreement.h"
#include "reports/journal/ranges.h"

/* The most that a stopped run loses of a sweep. */
enum { PAUSE_MS = 2000 };

struct Task {
    Recorder *recorder;
    const FoundDevice *device;
    const Case *test;
    Wanted wanted;
    json_t *swept;   /* the finished ranges, joined */
    uint64_t next;   /* the first input that is not among them */
    json_t *results; /* of the case, or of the range at `next`; repeats are only counted */
    unsigned attempts;
    Build first_build;
};

Task *task_new(Recorder *recorder, const FoundDevice *device, const Case *test,
               const Wanted *wanted, const json_t *progress)
{
    Task task = {
        recorder, device, test, *wanted, .next = wanted->part.first, .results = json_array()
    };
    guint64 first, last;
    if (record_range(progress, "range", &first, &last) && first == wanted->part.first) {
        task.swept = json_deep_copy(progress);
        json_object_del(task.swept, "record");
        task.next = last + 1;
    }
    return g_memdup2(&task, sizeof task);
}

void task_free(Task *task)
{
    json_decref(task->swept);
    json_decref(task->results);
    g_free(task);
}

unsigned task_case(const Task *task)
{
    return task->wanted.index;
}

bool task_is_swept(const Task *task)
{
    return task->swept && task->next > task->wanted.part.last;
}

json_t *task_request(const Task *task)
{
    json_t *request = json_pack("{ss si sb}", "do", "run", "case", task->wanted.index, "listing",
                                json_array_size(task->results) &&
                                    status_is_bad(record_status(json_array_get(task->results, 0))));
    if (!task->wanted.sweeps)
        return request;
    /* Attempts can be compared only over the same inputs. */
    guint64 first, last;
    bool is_repeat = record_range(json_array_get(task->results, 0), "range", &first, &last);
    json_object_update_new(request,
                           json_pack("{sI sI si}", "from", (json_int_t)task->next, "to",
                                     (json_int_t)(is_repeat ? last : task->wanted.part.last),
                                     "pause_ms", is_repeat ? 0 : PAUSE_MS));
    return request;
}

static Standing standing_of(const Task *task, const json_t *result)
{
    g_autoptr(json_t) record = json_copy((json_t *)result);
    recorder_annotate(task->recorder, task->device, task->test, record);
    return record_standing(record);
}

static bool is_steady_failure(const json_t *result)
{
    return result && record_status(result) == STATUS_FAIL && !json_object_get(result, "attempts");
}

static bool is_surprise(const Task *task, const json_t *result)
{
    /* That these pass is known only at the end; and one confirmed range confirms a sweep. */
    if ((task->wanted.sweeps || task->test->compares_devices) &&
        (!status_is_bad(record_status(result)) ||
         (is_steady_failure(task->swept) && is_steady_failure(result))))
        return false;
    Standing standing = standing_of(task, result);
    return task->recorder->journal && standing != STANDING_CLEAN &&
           standing != STANDING_KNOWN_FAILURE && standing != STANDING_KNOWN_FLAKE;
}

static bool are_alike(const Task *task, const json_t *a, const json_t *b)
{
    return record_status(a) == record_status(b) && standing_of(task, a) == standing_of(task, b);
}

static json_t *outline(const json_t *result)
{
    return json_pack("{ss ss sO*}", "status", record_text(result, "status"), "reason",
                     record_text(result, "reason"), "worst", json_object_get(result, "worst"));
}

/* The attempt to show of those that differ: the first that went wrong. */
static size_t worst_attempt(const Task *task)
{
    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < json_array_size(task->results); i++) {
            const json_t *result = json_array_get(task->results, i);
            if (status_is_bad(record_status(result)) && (round || is_surprise(task, result)))
                return i;
        }
    }
    return 0;
}

static json_t *differing_result(const Task *task)
{
    size_t shown = worst_attempt(task);
    json_t *record = json_copy(json_array_get(task->results, shown));
    g_autoptr(json_t) others = json_array();
    bool once_as_expected = false;
    for (size_t i = 0; i < json_array_size(task->results); i++) {
        const json_t *result = json_array_get(task->results, i);
        once_as_expected |= !is_surprise(task, result);
        if (i != shown)
            json_array_append_new(others, outline(result));
    }
    if (once_as_expected) {
        json_object_set(record, "attempts", others);
    } else {
        /* Going wrong in two ways is no flake. */
        g_autofree char *other =
            g_strconcat("again: ", record_text(json_array_get(others, 0), "reason"), NULL);
        record_extend_reason(record, other);
    }
    return record;
}

/* The next run compares its first attempt with this record, so a milder second one must not stand
 * for both. Only the second has the compiler's listing. */
static json_t *confirmed_result(json_t *first, json_t *second)
{
    g_autofree char *worse = failure_worsening(second, first);
    if (!worse || record_status(first) != STATUS_FAIL)
        return json_incref(second);
    if (json_object_get(second, "kernel"))
        json_object_set(first, "kernel", json_object_get(second, "kernel"));
    return json_incref(first);
}

static void finish(Task *task, json_t *record)
{
    const Wanted *wanted = &task->wanted;
    if (wanted->sweeps &&
        (wanted->part.first != wanted->whole.first || wanted->part.last != wanted->whole.last))
        json_object_update_new(
            record, json_pack("{so so}", "part", range_json(wanted->part.first, wanted->part.last),
                              "whole", range_json(wanted->whole.first, wanted->whole.last)));
    recorder_case(task->recorder, task->device, task->test, record);
    task_free(task);
}

static json_t *with_swept(Task *task, json_t *result)
{
    if (!task->swept)
        return result;
    ranges_join(task->swept, result);
    json_decref(result);
    return g_steal_pointer(&task->swept);
}

/* The attempt that got to the end of its range, or NULL. */
static const json_t *finished_range(const Task *task, const json_t *result)
{
    for (size_t i = 0; i <= json_array_size(task->results); i++) {
        const json_t *each = i ? json_array_get(task->results, i - 1) : result;
        Status status = record_status(each);
        bool judged = status == STATUS_PASS || status == STATUS_FAIL ||
                      (status == STATUS_SKIP && record_count(each, "undefined"));
        if (judged && json_object_get(each, "range"))
            return each;
        if (!json_object_get(result, "attempts"))
            break;
    }
    return NULL;
}

/* Takes what the attempts came to. */
static TaskStep settle(Task *task, json_t *result)
{
    json_object_set_new(result, "attempt", json_integer(task->attempts));
    const json_t *finished = task->wanted.sweeps ? finished_range(task, result) : NULL;
    guint64 first, last;
    if (!record_range(finished, "range", &first, &last)) {
        finish(task, with_swept(task, result));
        return TASK_DONE;
    }
    /* A range that crashed only once has the other attempt's figures. */
    if (finished != result) {
        json_object_update_missing(result, (json_t *)finished);
        json_object_set_new(result, "range", range_json(first, last));
    }
    if (last >= task->wanted.part.last) {
        finish(task, with_swept(task, result));
        return TASK_DONE;
    }
    recorder_progress(task->recorder, task->device, task->test, result);
    task->swept = with_swept(task, result);
    task->next = last + 1;
    task->attempts = 0;
    json_array_clear(task->results);
    return TASK_GOES_ON;
}

static bool is_shared(Build build)
{
    return build.end - build.first > 1 || build.fused;
}

TaskStep task_ended(Task *task, json_t *result, Build *build)
{
    json_array_append_new(task->results, result);
    json_t *first = json_array_get(task->results, 0);
    size_t count = json_array_size(task->results);
    if (task->attempts++ == 0)
        task->first_build = *build;

    if (!is_surprise(task, first)) {
        if (!are_alike(task, first, result))
            return settle(task, differing_result(task));
        if (count > 1) {
            agreement_keep_repeat(first, result);
            json_array_remove(task->results, 1);
        }
        bool is_idle = record_status(first) == STATUS_SKIP;
        return task->attempts < task->recorder->settings->repeat && !is_idle
                   ? TASK_GOES_ON
                   : settle(task, json_incref(first));
    }

    bool tried_alone = is_shared(task->first_build) && status_is_bad(record_status(first));
    if (count == 1) {
        if (tried_alone)
            *build = (Build){ task->wanted.index, task->wanted.index + 1, false };
        return TASK_RETRY;
    }
    if (count == 2 && are_alike(task, first, result))
        return settle(task, confirmed_result(first, result));
    if (count == 2 && tried_alone) {
        *build = task->first_build;
        return TASK_RETRY;
    }
    if (count == 2 || !are_alike(task, first, result))
        return settle(task, differing_result(task));

    const json_t *alone = json_array_get(task->results, 1);
    if (status_is_bad(record_status(alone))) {
        g_autofree char *other = g_strconcat("alone: ", record_text(alone, "reason"), NULL);
        record_extend_reason(result, other);
    } else {
        json_object_set_new(result, "only_in_batch", json_true());
        record_extend_reason(result, "only in its batch: it did not happen again alone");
    }
    return settle(task, json_incref(result));
}

void task_close(Task *task, const json_t *result)
{
    json_t *unconfirmed = json_array_get(task->results, 0);
    if (task_is_swept(task))
        finish(task, g_steal_pointer(&task->swept));
    else if (unconfirmed && status_is_bad(record_status(unconfirmed)))
        finish(task, with_swept(task, json_incref(unconfirmed)));
    else
        finish(task, with_swept(task, json_copy((json_t *)result)));
}
