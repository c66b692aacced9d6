#include "suites/user/reader.h"

#include "base/spelling.h"

#include <errno.h>
#include <sys/stat.h>

enum { MAX_LISTED_WORDS = 20, MAX_COMPARED_FILES = 10000 };

typedef struct {
    GBytes *contents;
    char *checksum;
} KnownFile;

static void known_file_free(void *data)
{
    KnownFile *file = data;
    g_bytes_unref(file->contents);
    g_free(file->checksum);
    g_free(file);
}

CaseReader reader_new(void)
{
    return (CaseReader){
        .checksum = g_checksum_new(G_CHECKSUM_SHA256),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, known_file_free),
        .members =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref),
    };
}

void reader_clear(CaseReader *reader)
{
    g_clear_error(&reader->error);
    g_checksum_free(reader->checksum);
    g_hash_table_unref(reader->files);
    g_hash_table_unref(reader->members);
}

bool refuse(CaseReader *reader, unsigned line, const char *message, ...)
{
    if (reader->error)
        return false;
    va_list arguments;
    va_start(arguments, message);
    g_autofree char *text = g_strdup_vprintf(message, arguments);
    va_end(arguments);
    g_set_error_literal(&reader->error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, text);
    if (line)
        g_prefix_error(&reader->error, "%s:%u: ", reader->path, line);
    else if (reader->path)
        g_prefix_error(&reader->error, "%s: ", reader->path);
    return false;
}

bool refuse_word(CaseReader *reader, unsigned line, const char *kind, const char *word,
                 const char *const *valid)
{
    const char *nearest = nearest_word(word, valid);
    if (!nearest)
        return refuse(reader, line, "unknown %s '%.80s'", kind, word);
    unsigned count = g_strv_length((char **)valid);
    if (count > MAX_LISTED_WORDS || 3 * (size_t)word_distance(word, nearest) <= strlen(word) + 2)
        return refuse(reader, line, "unknown %s '%.80s'; did you mean '%s'?", kind, word, nearest);
    g_autofree char *all = g_strjoinv(", ", (char **)valid);
    return refuse(reader, line, "unknown %s '%.80s'; the nearest is '%s', of: %s", kind, word,
                  nearest, all);
}

bool reader_hold(CaseReader *reader, unsigned line, uint64_t bytes)
{
    reader->held_bytes += bytes;
    return reader->held_bytes <= CASE_MAX_TOTAL_BYTES ||
           refuse(reader, line, "the files and their arrays pass the limit of %u GiB in all",
                  (unsigned)(CASE_MAX_TOTAL_BYTES >> 30));
}

char *reader_locate(const CaseReader *reader, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(reader->path);
    g_autofree char *forward = g_strdelimit(g_strdup(name), "\\", '/');
    return g_path_is_absolute(forward) ? g_strdup(forward)
                                       : g_build_filename(folder, forward, NULL);
}

static bool refuse_missing(CaseReader *reader, unsigned line, const char *path, int cause)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autoptr(GDir) dir = cause == ENOENT ? g_dir_open(folder, 0, NULL) : NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *each; dir && names->len < MAX_COMPARED_FILES && (each = g_dir_read_name(dir));)
        g_ptr_array_add(names, g_strdup(each));
    g_ptr_array_add(names, NULL);
    g_autofree char *hint = suggest_word(name, (const char *const *)names->pdata);
    return refuse(reader, line, "cannot read %s: %s%s", line ? path : "it", g_strerror(cause),
                  hint);
}

static KnownFile *read_file(CaseReader *reader, unsigned line, const char *path, size_t most_bytes)
{
    const char *subject = line ? path : "it";
    struct stat status;
    char *contents;
    gsize size;
    g_autoptr(GError) error = NULL;
    if (stat(path, &status) != 0) {
        refuse_missing(reader, line, path, errno);
    } else if (!S_ISREG(status.st_mode)) {
        /* Each worker reads the file again, which is not possible with a pipe. */
        refuse(reader, line, "%s is not a regular file", subject);
    } else if ((uint64_t)status.st_size > most_bytes) {
        refuse(reader, line, "%s is larger than the limit of %zu MiB", subject, most_bytes >> 20);
    } else if (reader_hold(reader, line, (uint64_t)status.st_size)) {
        if (g_file_get_contents(path, &contents, &size, &error)) {
            KnownFile file = { g_bytes_new_take(contents, size) };
            file.checksum = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, file.contents);
            return g_memdup2(&file, sizeof file);
        }
        refuse(reader, line, "%s", error->message);
    }
    return NULL;
}

GBytes *reader_file(CaseReader *reader, unsigned line, const char *path, size_t most_bytes)
{
    KnownFile *file = g_hash_table_lookup(reader->files, path);
    if (!file || g_bytes_get_size(file->contents) > most_bytes) {
        file = read_file(reader, line, path, most_bytes);
        if (!file)
            return NULL;
        g_hash_table_insert(reader->files, g_strdup(path), file);
    }
    g_checksum_update(reader->checksum, (const guchar *)file->checksum, -1);
    return file->contents;
}

char *reader_text(CaseReader *reader, unsigned line, const char *path)
{
    GBytes *file = reader_file(reader, line, path, CASE_MAX_TEXT_BYTES);
    if (!file)
        return NULL;
    size_t size, length = 0;
    const char *bytes = g_bytes_get_data(file, &size);
    if (!size || memchr(bytes, '\0', size)) {
        refuse(reader, line, "%s is %s", line ? path : "it", size ? "not UTF-8 text" : "empty");
        return NULL;
    }
    char *text = g_strndup(bytes, size);
    if (!strchr(text, '\n'))
        g_strdelimit(text, "\r", '\n');
    for (size_t i = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0; i <= size; i++) {
        if (text[i] != '\r' || text[i + 1] != '\n')
            text[length++] = text[i];
    }
    return text;
}
