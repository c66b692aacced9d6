#include "suites/user/glsl_includes.h"

#include "kernel/print/target.h"

typedef struct {
    CaseReader *reader;
    unsigned line;
    const GPtrArray *folders;
    GRegex *directive;
    GPtrArray *open; /* the files that are being read, by their canonical paths */
    GString *text;
    bool has_included;
} Expansion;

static char *locate(const Expansion *expansion, const char *name, const char *includer)
{
    g_autofree char *beside = g_path_get_dirname(includer);
    for (unsigned i = 0; i <= expansion->folders->len; i++) {
        g_autofree char *path =
            g_path_is_absolute(name)
                ? g_strdup(name)
                : g_build_filename(i ? expansion->folders->pdata[i - 1] : beside, name, NULL);
        if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&path);
    }
    return NULL;
}

static bool expand(Expansion *expansion, const char *code, SourceLocation place);

static bool include(Expansion *expansion, const char *name, const char *includer)
{
    g_autofree char *path = locate(expansion, name, includer);
    if (!path) {
        /* Without the quotes, glslang would put spaces around each dot and slash. */
        g_autofree char *escaped = g_strescape(name, NULL);
        g_string_append_printf(expansion->text,
                               "#error \"cannot find %s beside this file or in any -I folder\"\n",
                               escaped);
        return true;
    }
    g_autofree char *canonical = g_canonicalize_filename(path, NULL);
    /* A file that leads back to itself has a guard, which would leave nothing of it. */
    if (g_ptr_array_find_with_equal_func(expansion->open, canonical, g_str_equal, NULL))
        return true;
    if (expansion->open->len == CASE_MAX_DEPTH)
        return refuse(expansion->reader, expansion->line,
                      "#include is nested deeper than the limit of %d", CASE_MAX_DEPTH);
    GBytes *file = reader_file(expansion->reader, expansion->line, path, CASE_MAX_TEXT_BYTES);
    if (!file)
        return false;
    g_autoptr(GString) code =
        g_string_new_len(g_bytes_get_data(file, NULL), (gssize)g_bytes_get_size(file));
    if (strlen(code->str) != code->len)
        return refuse(expansion->reader, expansion->line, "%s is not UTF-8 text", path);
    g_ptr_array_add(expansion->open, canonical);
    print_line_directive(expansion->text, (SourceLocation){ path, 1 });
    bool is_read =
        expand(expansion, code->str + (g_str_has_prefix(code->str, "\xef\xbb\xbf") ? 3 : 0),
               (SourceLocation){ path, 1 });
    g_ptr_array_remove_index(expansion->open, expansion->open->len - 1);
    return is_read;
}

/* Whether a line leaves a comment open for the next. */
static bool ends_in_comment(const char *line, bool in_comment)
{
    for (const char *at = line; *at && (in_comment || !g_str_has_prefix(at, "//")); at++) {
        if (at[0] == (in_comment ? '*' : '/') && at[1] == (in_comment ? '/' : '*')) {
            in_comment = !in_comment;
            at++;
        }
    }
    return in_comment;
}

/* A #line under a false #if is passed over, so the place is given again after each branch. */
static bool expand(Expansion *expansion, const char *code, SourceLocation place)
{
    bool in_comment = false, is_continued = false, owes_place = false;
    for (const char *at = code; *at;) {
        size_t length = strcspn(at, "\n");
        g_autofree char *line = g_strndup(at, length - (length && at[length - 1] == '\r'));
        at += length + (at[length] != '\0');
        place.line++;
        g_autoptr(GMatchInfo) match = NULL;
        bool is_directive =
            !in_comment && !is_continued && g_regex_match(expansion->directive, line, 0, &match);
        g_autofree char *name = is_directive ? g_match_info_fetch(match, 1) : NULL;
        int kept = 0;
        if (name && *name) {
            expansion->has_included = true;
            g_match_info_fetch_pos(match, 0, NULL, &kept);
            if (!include(expansion, name, place.file))
                return false;
        }
        g_string_append_printf(expansion->text, "%s\n", line + kept);
        in_comment = ends_in_comment(line + kept, in_comment);
        is_continued = g_str_has_suffix(line, "\\");
        owes_place |= is_directive && expansion->has_included;
        if (owes_place && !in_comment && !is_continued) {
            print_line_directive(expansion->text, place);
            owes_place = false;
        }
        if (expansion->text->len > CASE_MAX_TEXT_BYTES)
            return refuse(expansion->reader, expansion->line,
                          "with its includes, the shader is larger than the limit of %d MiB",
                          CASE_MAX_TEXT_BYTES >> 20);
    }
    return true;
}

GString *glsl_with_includes(CaseReader *reader, unsigned line, const char *code, const char *file,
                            unsigned first_line, const GPtrArray *folders)
{
    if (!strstr(code, "include"))
        return g_string_new(code);
    g_autoptr(GRegex) directive =
        g_regex_new("^\\s*#\\s*(?:include\\s*[<\"]([^<>\"]+)[>\"]|(?:else|elif|endif)\\b)",
                    G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    return expand(&(Expansion){ reader, line, folders, directive, open, text }, code,
                  (SourceLocation){ file, first_line }) &&
                   reader_hold(reader, line, text->len)
               ? g_steal_pointer(&text)
               : NULL;
}
