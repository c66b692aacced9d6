#include "harness/runner/expectations/list_file.h"

#include <errno.h>
#include <stdio.h>

enum { LARGEST_LIST = 64 << 20 };

/* It may be a pipe, so its size is known only by reading it. */
static GString *read_bytes(const char *path, GError **error)
{
    FILE *file = fopen(path, "re");
    g_autoptr(GString) bytes = g_string_new(NULL);
    char block[1 << 16];
    for (size_t count;
         file && bytes->len <= LARGEST_LIST && (count = fread(block, 1, sizeof block, file));)
        g_string_append_len(bytes, block, (gssize)count);
    bool whole = file && !ferror(file);
    if (!whole)
        usage_error(error, "cannot read %s: %s", path, g_strerror(errno));
    else if (bytes->len > LARGEST_LIST)
        whole = usage_error(error, "%s: the file is larger than 64 MiB", path);
    if (file)
        fclose(file);
    return whole ? g_steal_pointer(&bytes) : NULL;
}

/* PowerShell's redirection writes UTF-16. */
static bool to_utf8(GString *bytes)
{
    bool is_little = g_str_has_prefix(bytes->str, "\xff\xfe");
    if (!is_little && !g_str_has_prefix(bytes->str, "\xfe\xff"))
        return true;
    gsize length;
    g_autofree char *text = g_convert(bytes->str, (gssize)bytes->len, "UTF-8",
                                      is_little ? "UTF-16LE" : "UTF-16BE", NULL, &length, NULL);
    if (text)
        g_string_append_len(g_string_truncate(bytes, 0), text, (gssize)length);
    return text != NULL;
}

GStrv list_file_read(const char *path, GError **error)
{
    g_autoptr(GString) bytes = read_bytes(path, error);
    if (!bytes)
        return NULL;
    if (!to_utf8(bytes) || strlen(bytes->str) != bytes->len) {
        unsigned line = 1;
        for (const char *at = bytes->str; *at; at++)
            line += *at == '\n';
        usage_error(error, "%s:%u: this is not a text file", path, line);
        return NULL;
    }
    g_autoptr(GStrvBuilder) lines = g_strv_builder_new();
    for (char *line = bytes->str, *end; *line; line = end) {
        end = line + strcspn(line, "\r\n");
        size_t ending = strncmp(end, "\r\n", 2) == 0 ? 2 : *end != '\0';
        *end = '\0';
        end += ending;
        /* Files that were joined have a byte order mark in the middle. */
        g_strv_builder_add(lines, line + (strncmp(line, "\xef\xbb\xbf", 3) == 0 ? 3 : 0));
    }
    return g_strv_builder_end(lines);
}

/* Takes a cell from `at`, and returns where it ends. */
static const char *read_cell(const char *at, const char *separators, GString *cell)
{
    at += strspn(at, " ");
    if (*at == '"') {
        for (at++; *at && (*at != '"' || *++at == '"'); at++)
            g_string_append_c(cell, *at);
    }
    for (unsigned depth = 0; *at && (!strchr(separators, *at) || (depth && *at == ',')); at++) {
        if (strchr("{[", *at))
            depth++;
        else if (strchr("}]", *at) && depth)
            depth--;
        g_string_append_c(cell, *at);
    }
    return at;
}

GStrv list_file_cells(const char *line)
{
    g_autoptr(GString) text = g_string_new(line);
    g_string_replace(text, "\xc2\xa0", " ", 0); /* as pasted from a web page */
    /* A spreadsheet pads each row with separators, to the width of the widest. */
    while (text->len && strchr(",; \t", text->str[text->len - 1]))
        g_string_truncate(text, text->len - 1);

    g_autoptr(GStrvBuilder) cells = g_strv_builder_new();
    const char *at = g_strchug(text->str);
    /* The first separator of a row is its only one, since a comma may be a decimal point. */
    for (char separators[] = ",;\t"; *at; at += *at != '\0') {
        g_autoptr(GString) cell = g_string_new(NULL);
        at = read_cell(at, *text->str == '#' ? "" : separators, cell);
        g_strv_builder_add(cells, g_strstrip(cell->str));
        separators[0] = *at;
        separators[1] = '\0';
    }
    return g_strv_builder_end(cells);
}

bool list_file_is_header(const char *cell)
{
    return g_regex_match_simple("^((test|case|name|pattern|regex|skip|flake)s?[ _-]?)+$", cell,
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}
