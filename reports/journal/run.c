#include "reports/journal/run.h"

#include "reports/journal/journal.h"
#include "reports/journal/ranges.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <unistd.h>

struct Source {
    char *path;
    int fd; /* -1 until a record is asked for, as there may be more shards than descriptors */
};

static void source_free(void *data)
{
    Source *source = data;
    if (source->fd >= 0)
        close(source->fd);
    g_free(source->path);
    g_free(source);
}

static void release(void *record)
{
    json_decref(record);
}

static void result_clear(void *result)
{
    json_decref(((Result *)result)->record);
}

Run *run_new(void)
{
    Run run = {
        .devices = g_ptr_array_new_with_free_func(release),
        .absent = g_ptr_array_new_with_free_func(release),
        .faults = g_ptr_array_new_with_free_func(release),
        .accepted = g_ptr_array_new_with_free_func(release),
        .results = g_array_new(false, false, sizeof(Result)),
        .unrun = g_array_new(false, false, sizeof(Planned)),
        .progress = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release),
        .strings = g_string_chunk_new(1 << 16),
        .sources = g_ptr_array_new_with_free_func(source_free),
    };
    g_array_set_clear_func(run.results, result_clear);
    return g_memdup2(&run, sizeof run);
}

void run_free(Run *run)
{
    json_decref(run->header);
    g_ptr_array_unref(run->devices);
    g_ptr_array_unref(run->absent);
    g_ptr_array_unref(run->faults);
    g_ptr_array_unref(run->accepted);
    g_array_unref(run->results);
    g_array_unref(run->unrun);
    g_hash_table_unref(run->progress);
    g_string_chunk_free(run->strings);
    g_ptr_array_unref(run->sources);
    g_free(run);
}

static const char *intern(Run *run, const char *text)
{
    return g_string_chunk_insert_const(run->strings, text ? text : "");
}

Result run_summarize(Run *run, const json_t *record)
{
    static const char *const details[] = { "worst", "deviating", "largest",  "binades",
                                           "log",   "kernel",    "attempts", "again" };
    const json_t *max_ulp = json_object_get(record, "max_ulp");
    Result result = {
        .device = intern(run, record_text(record, "device")),
        .name = intern(run, record_text(record, "case")),
        .reason = intern(run, record_text(record, "reason")),
        .status = record_status(record),
        .standing = record_standing(record),
        .emulated = json_is_true(json_object_get(record, "emulated")),
        .bad_case = json_is_true(json_object_get(record, "bad_case")),
        .partial = json_object_get(record, "part") != NULL,
        .has_log = json_object_get(record, "log") != NULL,
        .checked = (guint64)record_count(record, "checked"),
        .forbidden = (guint64)record_count(record, "forbidden"),
        .undefined = (guint64)record_count(record, "undefined"),
        .deviates = (guint64)record_count(record, "deviates"),
        .loose_bits = (unsigned)record_count(record, "loose_bits"),
        .seconds = record_number(record, "seconds"),
        .max_ulp = max_ulp ? json_number_value(max_ulp) : NAN,
    };
    result.unexpected = result.standing != STANDING_CLEAN && record_is_unexpected(record);
    for (size_t i = 0; i < G_N_ELEMENTS(details) && !result.has_details; i++)
        result.has_details = json_object_get(record, details[i]) != NULL;
    return result;
}

static char *progress_key(const json_t *record)
{
    return g_strjoin(" ", record_text(record, "device"), record_text(record, "case"), NULL);
}

/* After a range that was lost, later ones are of no use: the sweep goes on from the gap. */
static void take_progress(Run *run, json_t *record)
{
    g_autofree char *key = progress_key(record);
    json_t *earlier = g_hash_table_lookup(run->progress, key);
    guint64 first, last, earlier_first, earlier_last;
    if (!record_range(record, "range", &first, &last))
        return;
    if (!earlier || !record_range(earlier, "range", &earlier_first, &earlier_last) ||
        first <= earlier_first)
        g_hash_table_insert(run->progress, g_steal_pointer(&key), json_incref(record));
    else if (first == earlier_last + 1)
        ranges_join(earlier, record);
}

static void take_case(Run *run, const json_t *record, unsigned length)
{
    Result result = run_summarize(run, record);
    result.source = run->sources->pdata[0];
    result.offset = run->length;
    result.length = length;
    g_array_append_val(run->results, result);
    if (g_hash_table_size(run->progress)) {
        g_autofree char *key = progress_key(record);
        g_hash_table_remove(run->progress, key);
    }
}

static void take_plan(Run *run, const json_t *record)
{
    const json_t *names = json_object_get(record, "cases");
    Planned planned = { intern(run, record_text(record, "device")) };
    for (size_t i = 0; i < json_array_size(names); i++) {
        planned.name = intern(run, json_string_value(json_array_get(names, i)));
        g_array_append_val(run->unrun, planned);
    }
}

bool is_device_id(const char *id)
{
    return *id && strlen(id) <= 200 && !id[strspn(id, G_CSET_a_2_z G_CSET_DIGITS "-")];
}

bool is_case_name(const char *name)
{
    return *name && !name[strspn(name, G_CSET_a_2_z G_CSET_DIGITS "_.")];
}

char *device_without_label(const json_t *device)
{
    const char *id = record_text(device, "id"), *label = record_text(device, "label");
    bool has_label = *label && strlen(label) < strlen(id) && g_str_has_suffix(id, label);
    return g_strndup(id, strlen(id) - (has_label ? strlen(label) + 1 : 0));
}

static const char not_a_journal[] = "this is not a gpuconform journal";

/* Returns what is wrong with the record, or NULL. */
static const char *take_record(Run *run, json_t *record, unsigned length)
{
    const char *kind = record_text(record, "record");
    if (!run->header) {
        if (strcmp(kind, "run") != 0 || record_count(record, "format") < 1)
            return not_a_journal;
        if (record_count(record, "format") > JOURNAL_FORMAT)
            return "the journal's format is newer than this version of gpuconform can read";
        run->header = json_incref(record);
    } else if (strcmp(kind, "case") == 0) {
        if (!is_device_id(record_text(record, "device")) ||
            !is_case_name(record_text(record, "case")))
            return "the record's device or case is not a valid name";
        if (!run_device(run, record_text(record, "device")))
            return "the case is of a device that the journal does not describe";
        take_case(run, record, length);
    } else if (!*kind) {
        return "the line is not a journal record";
    } else if (strcmp(kind, "run") == 0) {
        return "a second journal starts here; 'gpuconform report' merges journals";
    } else if (strcmp(kind, "device") == 0) {
        if (!is_device_id(record_text(record, "id")))
            return "the device's id is not a valid name";
        if (!run_device(run, record_text(record, "id")))
            g_ptr_array_add(run->devices, json_incref(record));
    } else if (strcmp(kind, "absent") == 0) {
        g_ptr_array_add(run->absent, json_incref(record));
    } else if (strcmp(kind, "fault") == 0) {
        g_ptr_array_add(run->faults, json_incref(record));
    } else if (strcmp(kind, "accepted") == 0) {
        if (!is_device_id(record_text(record, "id")))
            return "the device's id is not a valid name";
        g_ptr_array_add(run->accepted, json_incref(record));
    } else if (strcmp(kind, "plan") == 0) {
        take_plan(run, record);
    } else if (strcmp(kind, "progress") == 0) {
        take_progress(run, record);
    } else if (strcmp(kind, "end") == 0) {
        run->complete = true;
    } else if (strcmp(kind, "stop") == 0) {
        run->stopped = intern(run, record_text(record, "reason"));
    } else if (strcmp(kind, "resume") == 0) {
        run->stopped = NULL;
        run->complete = false;
    }
    return NULL;
}

static const char *take_line(Run *run, const char *line, size_t length, bool is_whole)
{
    size_t mark = !run->header && length >= 3 && memcmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    g_autoptr(json_t) record = json_loadb(line + mark, length - mark, 0, NULL);
    if (!record && !is_whole)
        return NULL;
    /* A power cut can leave blocks of zeros. The cases that were there count as not run. */
    bool is_void = !record && run->header &&
                   (memchr(line, '\0', length) || length == (size_t)(length && *line == '\r'));
    const char *problem = is_void ? NULL : take_record(run, record, (unsigned)length);
    run->length += (off_t)(length + is_whole);
    return problem;
}

static const char *read_lines(Run *run, int fd, size_t *number)
{
    const size_t capacity = (size_t)2 * JOURNAL_LONGEST_LINE;
    g_autofree char *buffer = g_malloc(capacity);
    for (size_t held = 0;;) {
        ssize_t count = read(fd, buffer + held, capacity - held);
        if (count < 0)
            return g_strerror(errno);
        if (count == 0)
            return held ? take_line(run, buffer, held, false) : NULL;
        held += (size_t)count;
        char *line = buffer;
        for (char *end; (end = memchr(line, '\n', MIN(held, JOURNAL_LONGEST_LINE + 1)));) {
            const char *problem = take_line(run, line, (size_t)(end - line), true);
            if (problem)
                return problem;
            ++*number;
            held -= (size_t)(end + 1 - line);
            line = end + 1;
        }
        if (held > JOURNAL_LONGEST_LINE)
            return run->header ? "the line is longer than 1 MB" : not_a_journal;
        memmove(buffer, line, held);
    }
}

static int compare_texts(const char *a, const char *b)
{
    return a == b ? 0 : strcmp(a, b);
}

int run_compare(const void *a, const void *b)
{
    Planned first, second;
    memcpy(&first, a, sizeof first);
    memcpy(&second, b, sizeof second);
    int order = compare_texts(first.device, second.device);
    return order ? order : compare_texts(first.name, second.name);
}

void run_settle(Run *run)
{
    g_array_sort(run->results, run_compare);
    g_array_sort(run->unrun, run_compare);
    Planned *plan = (Planned *)run->unrun->data;
    unsigned kept = 0;
    for (unsigned i = 0, at = 0; i < run->unrun->len; i++) {
        while (at < run->results->len && run_compare(run_result(run, at), &plan[i]) < 0)
            at++;
        if ((at == run->results->len || run_compare(run_result(run, at), &plan[i]) != 0) &&
            (!kept || run_compare(&plan[kept - 1], &plan[i]) != 0))
            plan[kept++] = plan[i];
    }
    g_array_set_size(run->unrun, kept);
    run->complete &= !kept;
}

Run *run_read(const char *path, GError **error)
{
    g_autoptr(Run) run = run_new();
    Source *source = g_new(Source, 1);
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    *source = (Source){ g_build_filename(path, is_folder ? JOURNAL_NAME : NULL, NULL), -1 };
    g_ptr_array_add(run->sources, source);
    int fd = open(source->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "cannot read %s: %s",
                    source->path, g_strerror(errno));
        return NULL;
    }
    size_t number = 1;
    const char *problem = g_file_test(source->path, G_FILE_TEST_IS_REGULAR)
                              ? read_lines(run, fd, &number)
                              : not_a_journal;
    close(fd);
    if (problem || !run->header) {
        g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s:%zu: %s", source->path,
                    number, problem ? problem : not_a_journal);
        return NULL;
    }
    run_settle(run);
    return g_steal_pointer(&run);
}

static char *read_line(const Result *result)
{
    Source *source = result->source;
    if (source->fd < 0)
        source->fd = open(source->path, O_RDONLY | O_CLOEXEC);
    char *line = g_malloc0((size_t)result->length + 1);
    if (pread(source->fd, line, result->length, result->offset) < 0)
        *line = '\0';
    /* The reports need descriptors too. */
    if (source->fd > 500) {
        close(source->fd);
        source->fd = -1;
    }
    return line;
}

json_t *run_record(const Result *result)
{
    if (result->record)
        return json_incref(result->record);
    g_autofree char *line = read_line(result);
    json_t *record = json_loads(line, 0, NULL);
    /* The journal was changed or removed since it was read. */
    if (!record)
        record = json_pack("{ss ss ss ss}", "record", "case", "case", result->name, "status",
                           status_names[result->status], "reason", result->reason);
    json_object_set_new(record, "device", json_string(result->device));
    return record;
}

char *run_line(const Result *result)
{
    g_autofree char *line = result->record ? NULL : read_line(result);
    g_autofree char *start =
        g_strdup_printf("{\"record\":\"case\",\"device\":\"%s\",", result->device);
    if (line && g_str_has_prefix(line, start))
        return g_steal_pointer(&line);
    g_autoptr(json_t) record = run_record(result);
    return journal_line(record);
}

const Result *run_find(const Run *run, const char *device, const char *name)
{
    return run->results->len ? bsearch(&(Planned){ device, name }, run->results->data,
                                       run->results->len, sizeof(Result), run_compare)
                             : NULL;
}

const json_t *run_device(const Run *run, const char *id)
{
    for (unsigned i = 0; i < run->devices->len; i++) {
        if (strcmp(record_text(run->devices->pdata[i], "id"), id) == 0)
            return run->devices->pdata[i];
    }
    return NULL;
}

/* The place of the first result that does not sort before `key`. */
static unsigned lower_bound(const Run *run, Planned key)
{
    unsigned low = 0, high = run->results->len;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if (run_compare(run_result(run, middle), &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Result *run_results_of(const Run *run, const char *device, unsigned *count)
{
    unsigned first = lower_bound(run, (Planned){ device, "" });
    *count = lower_bound(run, (Planned){ device, "~" }) - first;
    return *count ? run_result(run, first) : NULL;
}

const json_t *run_progress(const Run *run, const char *device, const char *name)
{
    g_autofree char *key = g_strjoin(" ", device, name, NULL);
    return g_hash_table_lookup(run->progress, key);
}

const char *run_path(const Run *run)
{
    return ((const Source *)run->sources->pdata[0])->path;
}

const json_t *run_header_of(const Run *run, const json_t *device)
{
    const json_t *own = json_object_get(device, "run");
    return own ? own : run->header;
}

bool run_is_shard(const Run *run)
{
    const char *shard = record_text(run->header, "shard");
    return *shard && strcmp(shard, "1/1") != 0;
}

char *run_shortfall(const Run *run)
{
    g_autofree char *cause = text_clean(run->stopped ? run->stopped : "", -1);
    /* What is missing was never planned here, as the cases of a lost shard are not. */
    if (!run->unrun->len && !*cause)
        return g_strdup("its journal, or a shard's, is missing or has no end");
    return g_strdup_printf("%u of %u cases have a result%s%s", run->results->len,
                           run->results->len + run->unrun->len, *cause ? "; " : "", cause);
}

GArray *run_groups(const Run *run)
{
    GArray *groups = g_array_new(false, false, sizeof(Group));
    Group *group = NULL;
    for (unsigned i = 0; i < run->results->len; i++) {
        const Result *result = run_result(run, i);
        char suite[sizeof group->suite];
        g_strlcpy(suite, result->name, MIN(sizeof suite, strcspn(result->name, ".") + 1));
        if (!group || compare_texts(group->device, result->device) != 0 ||
            strcmp(group->suite, suite) != 0) {
            Group own = { result->device, .results = result };
            memcpy(own.suite, suite, sizeof suite);
            g_array_append_val(groups, own);
            group = &g_array_index(groups, Group, groups->len - 1);
        }
        group->count++;
        group->statuses[result->status]++;
        group->standings[result->standing]++;
        group->deviating += result->deviates > 0;
        group->seconds += result->seconds;
    }
    return groups;
}
