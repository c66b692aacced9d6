#include "harness/commands/output.h"

#include "harness/commands/authorship.h"
#include "harness/commands/commands.h"
#include "harness/runner/options.h"
#include "reports/deqp.h"
#include "reports/journal/writer.h"
#include "reports/page/page.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>

static const struct {
    const char *name;
    char *(*render)(const Journal *journal);
} views[] = {
    { HTML_NAME, html_render },
    { GAPS_NAME, gaps_render },
    { MATRIX_NAME, matrix_render },
    { ERRORS_NAME, errors_render },
};

bool output_claim(const char *folder, const char *option, GError **error)
{
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return file_failed(error, "create the output folder", folder);
    /* NFS locks only a file that is open for writing. */
    g_autofree char *path = g_build_filename(folder, ".lock", NULL);
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0)
        return file_failed(error, "write to the output folder", folder);
    /* Some network file systems have no locks; the run goes ahead there. */
    return flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK ||
           usage_error(error, "another run is writing to %s; choose a folder with %s", folder,
                       option);
}

char *output_make_archive(const char *folder, GError **error)
{
    for (unsigned number = 1;; number++) {
        g_autofree char *path = g_strdup_printf("%s/earlier/%u", folder, number);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            continue;
        if (g_mkdir_with_parents(path, 0777) == 0)
            return g_steal_pointer(&path);
        file_failed(error, "create", path);
        return NULL;
    }
}

/* The files that every run writes, with the journal last. */
static GPtrArray *names_of_a_run(const GPtrArray *devices)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < devices->len; i++) {
        /* failures.csv is recognised by the results.csv beside it, so that one is moved later. */
        const char *id = ((const DeviceRecord *)devices->pdata[i])->id;
        g_ptr_array_add(names, g_build_filename(id, FAILURES_NAME, NULL));
        g_ptr_array_add(names, g_build_filename(id, RESULTS_NAME, NULL));
    }
    for (size_t i = 0; i < G_N_ELEMENTS(views); i++)
        g_ptr_array_add(names, g_strdup(views[i].name));
    g_ptr_array_add(names, junit_name(1));
    g_ptr_array_add(names, g_strdup(JOURNAL_NAME));
    return names;
}

static bool check_name(const char *folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return file_author(path) != AUTHOR_OTHER ||
           usage_error(error,
                       "%s is in the way, and gpuconform did not write it; move it, or choose "
                       "another folder with -o",
                       path);
}

bool output_check_names(const char *folder, const GPtrArray *devices, GError **error)
{
    /* If this is no folder, output_claim reports that. */
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return true;
    g_autoptr(GPtrArray) names = names_of_a_run(devices);
    for (unsigned i = 0; i < names->len; i++) {
        if (!check_name(folder, names->pdata[i], error))
            return false;
    }
    return true;
}

static bool move_if_ours(const char *folder, const char *name, char **archive, GError **error)
{
    g_autofree char *from = g_build_filename(folder, name, NULL);
    if (file_author(from) != AUTHOR_GPUCONFORM)
        return true;
    if (!*archive && !(*archive = output_make_archive(folder, error)))
        return false;
    g_autofree char *to = g_build_filename(*archive, name, NULL);
    g_autofree char *old_folder = g_path_get_dirname(from), *new_folder = g_path_get_dirname(to);
    if (g_mkdir_with_parents(new_folder, 0777) != 0 || g_rename(from, to) != 0)
        return file_failed(error, "move aside", from);
    /* A device's folder goes too, unless someone keeps other files there. */
    if (strchr(name, '/'))
        g_rmdir(old_folder);
    return true;
}

bool output_move_aside(const char *folder, const GPtrArray *devices, char **moved_to,
                       GError **error)
{
    g_autoptr(Journal) earlier = journal_read(folder, NULL);
    g_autoptr(GPtrArray) all_devices = g_ptr_array_new();
    g_ptr_array_extend(all_devices, (GPtrArray *)devices, NULL, NULL);
    if (earlier)
        g_ptr_array_extend(all_devices, earlier->devices, NULL, NULL);
    g_autoptr(GPtrArray) names = names_of_a_run(all_devices);
    for (unsigned part = 2;; part++) {
        g_autofree char *name = junit_name(part), *path = g_build_filename(folder, name, NULL);
        if (file_author(path) == AUTHOR_NONE)
            break;
        g_ptr_array_insert(names, 0, g_steal_pointer(&name));
    }
    for (unsigned i = 0; i < names->len; i++) {
        if (!move_if_ours(folder, names->pdata[i], moved_to, error))
            return false;
    }
    if (*moved_to)
        printf("The earlier run in this folder is now in %s.\n", *moved_to);
    return true;
}

static bool replace(const char *name, const char *text, void *folder, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return check_name(folder, name, error) && g_file_set_contents(path, text, -1, error);
}

static bool write_junit(const char *folder, const Journal *journal, GError **error)
{
    unsigned parts = junit_write(journal, replace, (char *)folder, error);
    for (unsigned stale = parts + 1; parts; stale++) {
        g_autofree char *name = junit_name(stale);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (file_author(path) != AUTHOR_GPUCONFORM || g_unlink(path) != 0)
            break;
    }
    return parts > 0;
}

static bool write_device(const char *folder, const Journal *journal, const char *id, GError **error)
{
    g_autofree char *own = g_build_filename(folder, id, NULL);
    g_autoptr(GString) results = g_string_new(NULL), failures = g_string_new(NULL);
    deqp_render(journal, id, results, failures);
    return (g_mkdir_with_parents(own, 0777) == 0 || file_failed(error, "create", own)) &&
           replace(RESULTS_NAME, results->str, own, error) &&
           replace(FAILURES_NAME, failures->str, own, error);
}

bool output_write_reports(const char *folder, const Journal *journal, GError **error)
{
    g_autofree char *summary = summary_render(journal);
    printf("\n%s", summary);
    bool written = write_junit(folder, journal, error);
    for (unsigned i = 0; written && i < journal->devices->len; i++)
        written = write_device(folder, journal, journal_device_at(journal, i)->id, error);
    for (size_t i = 0; written && i < G_N_ELEMENTS(views); i++) {
        g_autofree char *text = views[i].render(journal);
        written = replace(views[i].name, text, (char *)folder, error);
    }
    if (written)
        printf("Wrote %s/%s, %s and the other reports.\n", folder, HTML_NAME, JUNIT_NAME);
    return written;
}

static bool is_same_file(const char *a, const char *b)
{
    GStatBuf first, second;
    return g_stat(a, &first) == 0 && g_stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool output_holds(const char *folder, const char *path)
{
    g_autofree char *journal_file = g_build_filename(folder, JOURNAL_NAME, NULL);
    return is_same_file(folder, path) || is_same_file(journal_file, path);
}

char *output_part(const char *folder, const char *path)
{
    if (!path || output_holds(folder, path))
        return path ? g_strdup("") : NULL;
    g_autofree char *device = g_path_get_dirname(path), *top = g_path_get_dirname(device);
    g_autofree char *id = g_path_get_basename(device), *name = g_path_get_basename(path);
    bool is_list = strcmp(name, FAILURES_NAME) == 0 || strcmp(name, RESULTS_NAME) == 0;
    return is_list && is_device_id(id) && is_same_file(folder, top)
               ? g_build_filename(id, name, NULL)
               : NULL;
}

int output_exit_status(const Journal *journal)
{
    bool bad = !journal->complete, all_skipped = true;
    for (unsigned i = 0; i < journal->run_errors->len; i++)
        bad |= run_error_is_unexpected(journal->run_errors->pdata[i]);
    for (unsigned i = 0; i < journal->results->len; i++) {
        bad |= journal_result(journal, i)->unexpected;
        all_skipped &= journal_result(journal, i)->status == STATUS_SKIP;
    }
    /* One shard may happen to hold only skips, so that is left for the merge to report. */
    if (bad || !all_skipped || (journal->devices->len && header_is_shard(journal->header)))
        return bad ? EXIT_UNEXPECTED : EXIT_AS_EXPECTED;
    return journal->results->len
               ? complain(EXIT_NOTHING_TO_DO, "every case was skipped; the first because %s",
                          journal_result(journal, 0)->reason)
               : EXIT_NOTHING_TO_DO;
}
