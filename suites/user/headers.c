#include "suites/user/headers.h"

#include "kernel/includes.h"
#include "kernel/parse/lexer.h"

/* The folder is relative to the case file. If there is none there, it may be one that is relative
 * to the working folder. Returns NULL if it is neither. */
static char *locate_folder(const CaseReader *reader, const char *written)
{
    written += strspn(written, " \t");
    g_autofree char *unquoted = strchr("\"'", *written) ? g_shell_unquote(written, NULL) : NULL;
    g_autofree char *beside = reader_locate(reader, unquoted ? unquoted : written);
    const char *folder = g_file_test(beside, G_FILE_TEST_IS_DIR) ? beside
                         : unquoted                              ? unquoted
                                                                 : written;
    return g_file_test(folder, G_FILE_TEST_IS_DIR) ? g_canonicalize_filename(folder, NULL) : NULL;
}

static void add_folder(GStrvBuilder *options, const char *folder)
{
    g_autofree char *option = g_strconcat("-I", folder, NULL);
    g_strv_builder_add(options, option);
}

GStrv options_with_headers(CaseReader *reader, unsigned line, const char *code, const char *file,
                           const char *const *options)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_autofree char *path = g_canonicalize_filename(file, NULL), *own = g_path_get_dirname(path);
    if (g_regex_match_simple("#\\s*include\\b", code, G_REGEX_RAW, 0))
        add_folder(builder, own);
    for (const char *const *option = options; *option; option++) {
        bool is_split = strcmp(*option, "-I") == 0 && option[1];
        g_autofree char *folder = g_str_has_prefix(*option, "-I")
                                      ? locate_folder(reader, is_split ? option[1] : *option + 2)
                                      : NULL;
        if (folder)
            add_folder(builder, folder);
        else
            g_strv_builder_add(builder, *option);
        option += folder && is_split;
    }
    g_auto(GStrv) located = g_strv_builder_end(builder);
    g_autoptr(GPtrArray) headers = includes_find(code, (const char *const *)located);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    for (unsigned i = 0; i < headers->len; i++) {
        GBytes *text = reader_file(reader, line, headers->pdata[i], CASE_MAX_TEXT_BYTES);
        if (!text)
            return NULL;
        g_checksum_update(checksum, g_bytes_get_data(text, NULL), (gssize)g_bytes_get_size(text));
    }
    /* A driver may cache a program by its source and options alone, and so miss a new header. */
    g_autofree char *stamp = g_strdup_printf("-DGC_HEADERS_%.16s", g_checksum_get_string(checksum));
    for (char **option = located; *option; option++)
        g_strv_builder_add(builder, *option);
    if (headers->len)
        g_strv_builder_add(builder, stamp);
    return g_strv_builder_end(builder);
}

typedef struct {
    CaseReader *reader;
    unsigned line;
    GPtrArray *open;  /* the paths of the files that are being inlined */
    GHashTable *once; /* those that have said #pragma once */
    size_t bytes;
} HeaderInliner;

static char *inline_file(HeaderInliner *inliner, const char *code, const char *path);

/* The text without its comments, with a line break before each line. */
static char *plain_text(GBytes *header, bool *is_once)
{
    g_autofree char *text = g_strndup(g_bytes_get_data(header, NULL), g_bytes_get_size(header));
    g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
    g_autoptr(GArray) tokens = g_array_new(false, false, sizeof(Token));
    lex(text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? 3 : 0), 1, strings, tokens);
    GString *plain = g_string_new(NULL);
    for (unsigned i = 0; i < tokens->len; i++) {
        const Token *token = &g_array_index(tokens, Token, i);
        g_string_append(plain, token->starts_line ? "\n" : token->follows_space ? " " : "");
        g_string_append(plain, token->text);
    }
    *is_once = g_string_replace(g_string_append_c(plain, '\n'), "\n#pragma once\n", "\n", 0);
    return g_string_free(plain, false);
}

/* A header that is not there is left to the preprocessor, since an #if may leave it out. */
static gboolean append_header(const GMatchInfo *match, GString *result, void *data)
{
    HeaderInliner *inliner = data;
    CaseReader *reader = inliner->reader;
    g_autofree char *name = g_match_info_fetch(match, 1), *directive = g_match_info_fetch(match, 0);
    g_autofree char *folder = g_path_get_dirname(inliner->open->pdata[inliner->open->len - 1]);
    g_autofree char *path = g_canonicalize_filename(name, folder);
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_string_append(result, directive);
        return false;
    }
    if (g_hash_table_contains(inliner->once, path) ||
        g_ptr_array_find_with_equal_func(inliner->open, path, g_str_equal, NULL))
        return false;
    GBytes *header = reader_file(reader, inliner->line, path, CASE_MAX_TEXT_BYTES);
    inliner->bytes += header ? g_bytes_get_size(header) + strlen(path) : 0;
    if (inliner->bytes > CASE_MAX_TEXT_BYTES || inliner->open->len > CASE_MAX_DEPTH)
        refuse(reader, inliner->line, "the kernel's headers pass the limit of %d MiB or %d levels",
               CASE_MAX_TEXT_BYTES >> 20, CASE_MAX_DEPTH);
    if (reader->error)
        return true;
    bool is_once;
    g_autofree char *plain = plain_text(header, &is_once);
    if (is_once)
        g_hash_table_add(inliner->once, g_strdup(path));
    g_autofree char *whole = inline_file(inliner, plain, path);
    g_string_append(result, g_strdelimit(whole, "\n", UNCOUNTED_LINE_BREAK));
    return false;
}

static char *inline_file(HeaderInliner *inliner, const char *code, const char *path)
{
    g_autoptr(GRegex) directive = g_regex_new("(*LF)^[ \t]*#[ \t]*include[ \t]*\"([^\"\n]+)\"",
                                              G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
    g_ptr_array_add(inliner->open, (char *)path);
    char *whole = g_regex_replace_eval(directive, code, -1, 0, 0, append_header, inliner, NULL);
    g_ptr_array_remove_index(inliner->open, inliner->open->len - 1);
    return whole ? whole : g_strdup(code);
}

char *inline_headers(CaseReader *reader, unsigned line, const char *code, const char *file)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GHashTable) once = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *path = g_canonicalize_filename(file, NULL);
    HeaderInliner inliner = { reader, line, open, once };
    g_autofree char *whole = inline_file(&inliner, code, path);
    return !reader->error && reader_hold(reader, line, inliner.bytes) ? g_steal_pointer(&whole)
                                                                      : NULL;
}
