/* A user's kernel names functions and types directly, where a suite would bind macros. Binding
 * them here is what turns a device's lack of one into a skip. Lines stay where they were. */
#include "suites/user/kernels.h"

#include <math.h>

#define WORD_CHARACTERS G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_"

typedef struct {
    Reader *reader;
    const UserCase *test;
    Kernel *kernel;
    const char *at;
    unsigned line;
    GString *body;
    GHashTable *macros; /* those bound so far, and the kernel's own */
    GHashTable *arities;
    const char *macro_end; /* where the last #define, or the last macro's arguments, end */
    const char *subscript; /* where the last buffer's subscript starts, if that is just GID */
    bool has_barrier;
    bool mixes_elements; /* a thread may know its place, or reach another's elements */
} Translation;

char *dialect_parameter_name(const Port *port)
{
    return g_strconcat("arg_", port->name, NULL);
}

/* Whether the launch has one thread for each element of every buffer. */
static bool has_thread_for_each_element(const UserCase *test)
{
    for (unsigned i = 0; i < test->ports->len; i++) {
        const Port *port = port_at(test->ports, i);
        if (port->role != ROLE_SCALAR &&
            (port->role == ROLE_SHARED || port_count(port) != axes_product(test->launch.threads)))
            return false;
    }
    return test->launch.threads[0] == axes_product(test->launch.threads);
}

/* Each is stored as one more than it is, since a missing name gives 0. */
static GHashTable *list_arities(void)
{
    GHashTable *arities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (const Operation *op = operations; op < operations + OPERATION_COUNT; op++) {
        if (op->kind != OPERATION_IDENTITY)
            g_hash_table_insert(arities, g_strdup(op->name), GUINT_TO_POINTER(op->arity + 1));
    }
    return arities;
}

static void bind_once(Translation *translation, Binding binding)
{
    if (g_hash_table_add(translation->macros, g_strdup(binding.macro)))
        kernel_bind(translation->kernel, binding);
}

static void need_type(Translation *translation, Dtype type)
{
    g_autofree char *macro = g_strconcat("gc_needs_", dtypes[type].name, NULL);
    bind_once(translation, (Binding){ BIND_TYPE, macro, type });
}

static void copy(Translation *translation, size_t length)
{
    for (size_t i = 0; i < length; i++)
        translation->line += translation->at[i] == '\n';
    g_string_append_len(translation->body, translation->at, (gssize)length);
    translation->at += length;
}

/* `erf` works on the case's type, and `erf_f32` on another. */
static bool translate_builtin(Translation *translation, const char *word)
{
    Dtype type = translation->test->type;
    const char *suffix = strrchr(word, '_');
    bool is_typed = suffix && dtype_from_name(suffix + 1, &type);
    g_autofree char *name = g_strndup(word, is_typed ? (size_t)(suffix - word) : strlen(word));
    unsigned arity = GPOINTER_TO_UINT(g_hash_table_lookup(translation->arities, name));
    if (!arity--)
        return false;
    if (!arity)
        type = DTYPE_U32;
    g_autofree char *macro = g_strdup_printf("gc_%s_%s", name, dtypes[type].name);
    bind_once(translation, (Binding){ BIND_BUILTIN, macro, type, 1, name, arity });
    g_string_append(translation->body, macro);
    return true;
}

/* The text between the parentheses that follow, split at its comma. NULL if they do not close. */
static GStrv take_arguments(Translation *translation, const char *word)
{
    const char *open = strchr(translation->at, '(');
    size_t length = strcspn(translation->at, ")\n");
    if (translation->at[length] != ')') {
        refuse(translation->reader, translation->line, "%s( must close on its own line", word);
        return NULL;
    }
    g_autofree char *inside = g_strndup(open + 1, (size_t)(translation->at + length - open - 1));
    translation->at += length + 1;
    GStrv arguments = *inside ? g_strsplit(inside, ",", 2) : g_strdupv((char *[]){ "", NULL });
    for (char **argument = arguments; *argument; argument++)
        g_strstrip(*argument);
    return arguments;
}

/* GLSL reads 0.1 as an f32 wherever it stands, so a constant in any other type needs this. */
static void translate_literal(Translation *translation)
{
    g_auto(GStrv) arguments = take_arguments(translation, "LITERAL");
    if (!arguments)
        return;
    Dtype type = translation->test->type;
    Node type_name = { .line = translation->line, .text = arguments[0] };
    Node number = { .line = translation->line, .text = arguments[arguments[1] != NULL] };
    uint64_t bits;
    if ((arguments[1] && strcmp(arguments[0], "T") != 0 &&
         !read_dtype(translation->reader, &type_name, &type)) ||
        !read_value(translation->reader, &number, type, &bits))
        return;
    if (!isfinite(dtype_decode(type, bits)))
        refuse(translation->reader, translation->line,
               "a LITERAL must be finite; pass '%s' under 'scalars'", number.text);
    g_autofree char *macro =
        g_strdup_printf("gc_literal_%s_%" G_GINT64_MODIFIER "x", dtypes[type].name, bits);
    bind_once(translation, (Binding){ BIND_LITERAL, macro, type, .bits = bits });
    g_string_append(translation->body, macro);
}

static void translate_count(Translation *translation)
{
    g_auto(GStrv) arguments = take_arguments(translation, "COUNT");
    if (!arguments)
        return;
    const GPtrArray *ports = translation->test->ports;
    const Port *port = arguments[1] ? NULL : port_find(translation->test, arguments[0]);
    if (port) {
        g_string_append_printf(translation->body, "%zuu", port_count(port));
        return;
    }
    g_autofree const char **names = g_new0(const char *, ports->len + 1);
    for (unsigned i = 0; i < ports->len; i++)
        names[i] = port_at(ports, i)->name;
    g_autofree char *given = g_strjoinv(", ", arguments);
    refuse_word(translation->reader, translation->line, "array", given, names);
}

/* The length of what matches a pattern at the start of a text, or 0. */
static size_t match_length(const char *pattern, const char *text)
{
    g_autoptr(GRegex) regex =
        g_regex_new(pattern, G_REGEX_ANCHORED | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    int end = 0;
    if (g_regex_match(regex, text, 0, &match))
        g_match_info_fetch_pos(match, 0, NULL, &end);
    return (size_t)end;
}

static void translate_port(Translation *translation, const Port *port)
{
    /* GLSL's own length() would count the guard after the buffer. */
    size_t method =
        *translation->at == '.' ? match_length("\\.length *\\( *\\)", translation->at) : 0;
    g_autofree char *name =
        method ? g_strdup_printf("%zu", port_count(port)) : dialect_parameter_name(port);
    g_string_append(translation->body, name);
    translation->at += method;
    if (strncmp(translation->at, "[GID]", strlen("[GID]")) == 0)
        translation->subscript = translation->at + 1;
    else
        translation->mixes_elements |= port->role != ROLE_SCALAR;
}

/* Notes what a word, which starts at `start`, says about how the threads depend on each other. */
static void note_word(Translation *translation, const char *word, const char *start)
{
    static const char *const positions[] = { "GID",        "GID64", "LID", "GROUP_ID",
                                             "GROUP_SIZE", "COUNT", NULL };
    if (start != translation->subscript && g_strv_contains(positions, word))
        translation->mixes_elements = true;
    /* A variable may have this name too. Where a macro's definition or its arguments name it, the
     * parentheses may come later. */
    if (strcmp(word, "BARRIER") == 0 &&
        (start < translation->macro_end ||
         match_length("(?:\\s|//[^\n]*|/\\*.*?\\*/)*+\\(", translation->at)))
        translation->has_barrier = true;
}

static void translate_word(Translation *translation)
{
    const char *start = translation->at;
    size_t length = strspn(start, WORD_CHARACTERS);
    g_autofree char *word = g_strndup(start, length);
    GString *body = translation->body;
    bool is_member = body->len && body->str[body->len - 1] == '.';
    translation->at += length;
    const char *next = translation->at + strspn(translation->at, " \t");
    if (strcmp(word, "define") == 0) {
        g_hash_table_add(translation->macros, g_strndup(next, strspn(next, WORD_CHARACTERS)));
        translation->macro_end = next + match_length("(?:\\\\\n|[^\n])*+", next);
    } else if (start >= translation->macro_end &&
               g_hash_table_contains(translation->macros, word)) {
        translation->macro_end = next + match_length("(\\((?:[^()]++|(?1))*+\\))", next);
    }
    note_word(translation, word, start);

    bool is_call = *next == '(' && !g_hash_table_contains(translation->macros, word);
    const Port *port = port_find(translation->test, word);
    Dtype type;
    if (is_call && strcmp(word, "LITERAL") == 0) {
        translate_literal(translation);
    } else if (is_call && strcmp(word, "COUNT") == 0) {
        translate_count(translation);
    } else if (port && !is_member && !is_call) {
        translate_port(translation, port);
    } else if (!is_call || !translate_builtin(translation, word)) {
        g_string_append(body, word);
    }
    if (strcmp(word, "T") == 0)
        bind_once(translation, (Binding){ BIND_TYPE, "T", translation->test->type });
    else if (strcmp(word, "GID64") == 0)
        need_type(translation, DTYPE_U64);
    else if (dtype_from_name(word, &type) && type != DTYPE_BOOL)
        need_type(translation, type);
}

/* So that nothing in one is taken for code. */
static void drop_comment(Translation *translation)
{
    if (translation->at[1] == '/') {
        translation->at += strcspn(translation->at, "\n");
        return;
    }
    unsigned first_line = translation->line;
    g_string_append_c(translation->body, ' ');
    for (translation->at += 2; strncmp(translation->at, "*/", 2) != 0;) {
        if (!*translation->at) {
            refuse(translation->reader, first_line, "the comment that starts here never ends");
            return;
        }
        if (*translation->at == '\n')
            copy(translation, 1);
        else
            translation->at++;
    }
    translation->at += 2;
}

static bool starts_comment(const char *text)
{
    return text[0] == '/' && (text[1] == '/' || text[1] == '*');
}

/* Drops the text that an #if 0 turns off, up to the #else, #elif or #endif that belongs to it. */
static void drop_disabled_text(Translation *translation)
{
    for (unsigned depth = 1; depth && *translation->at && !translation->reader->error;) {
        if (starts_comment(translation->at)) {
            drop_comment(translation);
        } else if (*translation->at != '\n') {
            translation->at++;
        } else {
            copy(translation, 1);
            if (match_length("[ \t]*#[ \t]*if", translation->at))
                depth++;
            else if (match_length("[ \t]*#[ \t]*endif", translation->at) ||
                     (depth == 1 && match_length("[ \t]*#[ \t]*el", translation->at)))
                depth--;
        }
    }
}

static void translate_directive(Translation *translation)
{
    size_t disabling =
        match_length("#[ \t]*if[ \t]+0(?=(?:[ \t\r]|/\\*.*?\\*/)*+(?://|\n))", translation->at);
    copy(translation, MAX(disabling, 1));
    if (disabling)
        drop_disabled_text(translation);
}

bool dialect_translate(Reader *reader, const char *text, const UserCase *test, UserKernel *dialect)
{
    Kernel *kernel = dialect->kernel;
    g_autoptr(GHashTable) macros = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) arities = list_arities();
    Translation translation = {
        reader, test, kernel, text, kernel->origin.line, g_string_new(NULL), macros, arities, text
    };
    const char *case_path = reader->path;
    reader->path = kernel->origin.file;
    while (*translation.at && !reader->error) {
        const char *at = translation.at;
        if (starts_comment(at))
            drop_comment(&translation);
        else if (*at == '#')
            translate_directive(&translation);
        else if (g_ascii_isalpha(*at) || *at == '_')
            translate_word(&translation);
        else
            copy(&translation, g_ascii_isdigit(*at) ? strspn(at, WORD_CHARACTERS ".") : 1);
    }
    reader->path = case_path;
    kernel->body = g_string_free(translation.body, false);
    dialect->needs_whole_groups =
        translation.has_barrier || (kernel_features(kernel) & FEATURE_BIT(FEATURE_SUBGROUPS));
    dialect->is_elementwise = !dialect->needs_whole_groups && !translation.mixes_elements &&
                              has_thread_for_each_element(test);
    return !reader->error;
}
