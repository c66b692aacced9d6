#include "suites/user/reader.h"

#include <errno.h>
#include <sys/stat.h>

enum { MOST_LISTED_WORDS = 20, MOST_COMPARED_FILES = 10000 };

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

Reader reader_new(void)
{
    return (Reader){
        .checksum = g_checksum_new(G_CHECKSUM_SHA256),
        .files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, known_file_free),
    };
}

void reader_clear(Reader *reader)
{
    g_clear_error(&reader->error);
    g_checksum_free(reader->checksum);
    g_hash_table_unref(reader->files);
}

bool refuse(Reader *reader, unsigned line, const char *message, ...)
{
    if (reader->error)
        return false;
    va_list arguments;
    va_start(arguments, message);
    g_autofree char *text = g_strdup_vprintf(message, arguments);
    va_end(arguments);
    g_autofree char *place =
        line ? g_strdup_printf("%s:%u", reader->path, line) : g_strdup(reader->path);
    g_set_error(&reader->error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s: %s", place, text);
    return false;
}

/* Edits from one word to the other, whatever their case. Swapping two letters is one edit. */
static unsigned distance(const char *a, const char *b)
{
    size_t rows = strnlen(a, CEILING_NAME), columns = strnlen(b, CEILING_NAME);
    uint8_t edits[CEILING_NAME + 1][CEILING_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t k = 0; k <= columns; k++) {
            if (!i || !k) {
                edits[i][k] = (uint8_t)(i + k);
                continue;
            }
            bool differ = g_ascii_tolower(a[i - 1]) != g_ascii_tolower(b[k - 1]);
            int best = MIN(MIN(edits[i - 1][k], edits[i][k - 1]) + 1, edits[i - 1][k - 1] + differ);
            if (i > 1 && k > 1 && a[i - 1] == b[k - 2] && a[i - 2] == b[k - 1])
                best = MIN(best, edits[i - 2][k - 2] + 1);
            edits[i][k] = (uint8_t)best;
        }
    }
    return edits[rows][columns];
}

static const char *nearest_word(const char *word, const char *const *valid)
{
    const char *nearest = NULL;
    for (unsigned best = G_MAXUINT; *valid; valid++) {
        unsigned edits = distance(word, *valid);
        if (edits < best) {
            best = edits;
            nearest = *valid;
        }
    }
    return nearest;
}

bool refuse_word(Reader *reader, unsigned line, const char *kind, const char *word,
                 const char *const *valid)
{
    const char *nearest = nearest_word(word, valid);
    if (!nearest)
        return refuse(reader, line, "unknown %s '%.80s'", kind, word);
    unsigned count = g_strv_length((char **)valid);
    if (count > MOST_LISTED_WORDS || 3 * (size_t)distance(word, nearest) <= strlen(word) + 2)
        return refuse(reader, line, "unknown %s '%.80s'; did you mean '%s'?", kind, word, nearest);
    g_autofree char *all = g_strjoinv(", ", (char **)valid);
    return refuse(reader, line, "unknown %s '%.80s'; the nearest is '%s', of: %s", kind, word,
                  nearest, all);
}

bool reader_hold(Reader *reader, unsigned line, uint64_t bytes)
{
    reader->held_bytes += bytes;
    return reader->held_bytes <= CEILING_TOTAL_BYTES ||
           refuse(reader, line, "the files and their arrays pass the limit of %u GiB in all",
                  (unsigned)(CEILING_TOTAL_BYTES >> 30));
}

char *reader_locate(const Reader *reader, const char *name)
{
    g_autofree char *folder = g_path_get_dirname(reader->path);
    g_autofree char *forward = g_strdelimit(g_strdup(name), "\\", '/');
    return g_path_is_absolute(forward) ? g_strdup(forward)
                                       : g_build_filename(folder, forward, NULL);
}

static bool refuse_missing(Reader *reader, unsigned line, const char *path, int cause)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autoptr(GDir) dir = cause == ENOENT ? g_dir_open(folder, 0, NULL) : NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (const char *each;
         dir && names->len < MOST_COMPARED_FILES && (each = g_dir_read_name(dir));)
        g_ptr_array_add(names, g_strdup(each));
    g_ptr_array_add(names, NULL);
    const char *nearest = nearest_word(name, (const char *const *)names->pdata);
    g_autofree char *hint = nearest && 2 * (size_t)distance(name, nearest) < strlen(name)
                                ? g_strdup_printf("; did you mean '%s'?", nearest)
                                : g_strdup("");
    return refuse(reader, line, "cannot read %s: %s%s", line ? path : "it", g_strerror(cause),
                  hint);
}

static KnownFile *read_file(Reader *reader, unsigned line, const char *path, size_t most_bytes)
{
    const char *subject = line ? path : "it";
    struct stat status;
    char *contents;
    gsize size;
    g_autoptr(GError) error = NULL;
    if (stat(path, &status) != 0) {
        refuse_missing(reader, line, path, errno);
    } else if (!S_ISREG(status.st_mode)) {
        /* Each worker reads it again, which a pipe does not allow. */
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

GBytes *reader_file(Reader *reader, unsigned line, const char *path, size_t most_bytes)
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
