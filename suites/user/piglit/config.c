#include "suites/user/piglit/config.h"

#include <inttypes.h>

#define SPACES " \t\n\v\f\r"
#define LAUNCH_KEYS                                                                                \
    "name", "kernel_name", "expect_test_fail", "dimensions", "global_size", "local_size",          \
        "global_offset"

typedef enum { SECTION_CONFIG, SECTION_TEST, SECTION_SOURCE, SECTION_BINARY, SECTION_NONE } Heading;

static const char *const headings[] = { "config", "test", "program source", "program binary",
                                        NULL };

typedef struct {
    CaseReader *reader;
    const char *next, *end;
    unsigned line; /* the last one that was read */
    size_t words;
    Heading heading;
    PiglitFile *file;
} ConfigParser;

/* Returns the next line without its comment and the spaces at its end, or NULL after the last. */
static char *next_line(ConfigParser *parser)
{
    const char *start = parser->next;
    if (start == parser->end)
        return NULL;
    const char *newline = memchr(start, '\n', (size_t)(parser->end - start));
    parser->next = newline ? newline + 1 : parser->end;
    parser->line++;
    char *line = g_strndup(start, (size_t)(parser->next - start));
    line[strcspn(line, "#")] = '\0';
    return g_strchomp(line);
}

/* The name between the brackets of a line such as "[test]", or NULL. */
static char *heading_name(const char *line)
{
    line += strspn(line, SPACES);
    return *line == '[' && g_str_has_suffix(line, "]")
               ? g_strstrip(g_strndup(line + 1, strlen(line) - 2))
               : NULL;
}

static Heading find_heading(const char *name)
{
    Heading heading = 0;
    while (heading < SECTION_NONE && g_strcmp0(name, headings[heading]) != 0)
        heading++;
    return heading;
}

static void setting_clear(void *data)
{
    PiglitSetting *setting = data;
    g_free(setting->key);
    g_free(setting->value);
}

static bool start_section(ConfigParser *parser, const char *name)
{
    PiglitFile *file = parser->file;
    Heading heading = parser->heading = find_heading(name);
    if (heading == SECTION_NONE)
        return refuse_word(parser->reader, parser->line, "section", name, headings);
    if (heading >= SECTION_SOURCE) {
        if (file->source || file->binary_line)
            return refuse(parser->reader, parser->line, "the file has a program already");
        file->source = heading == SECTION_SOURCE ? g_string_new(NULL) : NULL;
        file->source_line = parser->line + 1;
        file->binary_line = heading == SECTION_BINARY ? parser->line : 0;
        return true;
    }
    if ((heading == SECTION_CONFIG) != (file->sections->len == 0))
        return refuse(parser->reader, parser->line, "one [config] must come before every [test]");
    if (file->sections->len > CASE_MAX_CASES)
        return refuse(parser->reader, parser->line, "more than the limit of %d cases",
                      CASE_MAX_CASES);
    PiglitSection section = { parser->line, g_array_new(false, false, sizeof(PiglitSetting)) };
    g_array_set_clear_func(section.settings, setting_clear);
    g_array_append_val(file->sections, section);
    return true;
}

static char *continue_value(ConfigParser *parser, const char *start)
{
    GString *value = g_string_new(start);
    while (value->len && value->str[value->len - 1] == '\\') {
        g_string_truncate(value, value->len - 1);
        g_autofree char *line = next_line(parser);
        if (!line || !*line)
            break;
        g_string_append(value, line);
    }
    return g_strstrip(g_string_free(value, false));
}

static bool add_setting(ConfigParser *parser, const char *line)
{
    static const char *const test_keys[] = { LAUNCH_KEYS, "arg_in", "arg_out", NULL };
    static const char *const config_keys[] = {
        LAUNCH_KEYS,
        "clc_version_min",
        "clc_version_max",
        "platform_regex",
        "device_regex",
        "require_platform_extensions",
        "require_device_extensions",
        "need_image_support",
        "program_source_file",
        "program_binary_file",
        "build_options",
        "expect_build_fail",
        NULL,
    };
    CaseReader *reader = parser->reader;
    const char *colon = strchr(line, ':');
    if (!colon)
        return refuse(reader, parser->line,
                      "'%.80s' is neither 'key: value' nor a [section]; a value goes on in the "
                      "next line only after a \\",
                      line + strspn(line, SPACES));
    if (parser->heading == SECTION_NONE)
        return refuse(reader, parser->line, "a setting must stand under [config] or [test]");
    GArray *sections = parser->file->sections;
    GArray *settings = g_array_index(sections, PiglitSection, sections->len - 1).settings;
    PiglitSetting setting = { parser->line, g_strstrip(g_strndup(line, (size_t)(colon - line))) };
    setting.value = continue_value(parser, colon + 1);
    g_array_append_val(settings, setting);

    bool is_test = parser->heading == SECTION_TEST;
    if (!g_strv_contains(is_test ? test_keys : config_keys, setting.key))
        return refuse_word(reader, setting.line, is_test ? "key of [test]" : "key of [config]",
                           setting.key, is_test ? test_keys : config_keys);
    if (!*setting.value)
        return refuse(reader, setting.line, "'%s' has no value", setting.key);
    if (settings->len > CASE_MAX_KEYS)
        return refuse(reader, setting.line, "more than the limit of %d keys", CASE_MAX_KEYS);
    for (const char *at = setting.value; *at; at += strspn(at, SPACES), parser->words++)
        at += strcspn(at, SPACES);
    return parser->words <= CASE_MAX_NODES ||
           refuse(reader, setting.line, "more than the limit of %d values", CASE_MAX_NODES);
}

static void section_clear(void *section)
{
    g_array_unref(((PiglitSection *)section)->settings);
}

static bool parse(ConfigParser parser)
{
    PiglitFile *file = parser.file;
    file->sections = g_array_new(false, false, sizeof(PiglitSection));
    g_array_set_clear_func(file->sections, section_clear);
    parser.heading = SECTION_NONE;
    while (parser.next != parser.end && !parser.reader->error) {
        const char *start = parser.next;
        g_autofree char *line = next_line(&parser), *name = heading_name(line);
        bool is_program = (parser.heading == SECTION_SOURCE || parser.heading == SECTION_BINARY) &&
                          find_heading(name) == SECTION_NONE;
        if (is_program && parser.heading == SECTION_SOURCE)
            g_string_append_len(file->source, start, parser.next - start);
        if (!is_program && name)
            start_section(&parser, name);
        else if (!is_program && *line)
            add_setting(&parser, line);
    }
    return !parser.reader->error &&
           (file->sections->len || refuse(parser.reader, 1, "the file has no [config] section"));
}

/* Returns the text after the opening of the config comment, and sets `end` to its closing, or to
 * NULL if it has none. Doxygen's comments open in the same way, but hold no section. */
static const char *find_config(const char *source, const char **end)
{
    for (const char *start = source; (start = strstr(start, "/*!"));) {
        start += strlen("/*!");
        const char *closing = strstr(start, "*/");
        ConfigParser lines = { .next = start, .end = closing ? closing : strchr(start, '\0') };
        while (lines.next != lines.end) {
            g_autofree char *line = next_line(&lines), *name = heading_name(line);
            if (find_heading(name) <= SECTION_TEST) {
                *end = strstr(start, "!*/");
                return start;
            }
        }
        start = lines.end;
    }
    return NULL;
}

bool piglit_has_config(const char *source)
{
    const char *end;
    return find_config(source, &end);
}

bool piglit_parse_source(CaseReader *reader, const char *text, PiglitFile *file)
{
    const char *end, *start = find_config(text, &end);
    if (!start)
        return refuse(reader, 1,
                      "the file has no piglit config comment, from /*! [config] to !*/. To run a "
                      "plain kernel, name it under 'native' in a YAML case file");
    unsigned lines_before = 0;
    for (const char *at = text; at < start; at++)
        lines_before += *at == '\n';
    if (!end)
        return refuse(reader, lines_before + 1, "the config comment does not end with !*/");
    /* Each test has a copy of the source, so the comment keeps only its line ends. */
    file->source = g_string_new_len(text, start - text);
    file->source_line = 1;
    for (const char *at = start; at < end; at++) {
        if (*at == '\n')
            g_string_append_c(file->source, '\n');
    }
    g_string_append(file->source, end);
    return parse((ConfigParser){ reader, start, end, lines_before, .file = file });
}

bool piglit_parse_program_test(CaseReader *reader, const char *text, PiglitFile *file)
{
    return parse((ConfigParser){ reader, text, strchr(text, '\0'), .file = file });
}

void piglit_file_clear(PiglitFile *file)
{
    g_clear_pointer(&file->sections, g_array_unref);
    if (file->source)
        g_string_free(file->source, true);
}

const PiglitSetting *piglit_setting(const PiglitSection *section, const char *key)
{
    for (unsigned i = section->settings->len; i--;) {
        const PiglitSetting *setting = &g_array_index(section->settings, PiglitSetting, i);
        if (strcmp(setting->key, key) == 0)
            return setting;
    }
    return NULL;
}

GStrv piglit_words(const char *text)
{
    GPtrArray *words = g_ptr_array_new();
    while (*(text += strspn(text, SPACES))) {
        size_t length = strcspn(text, SPACES);
        g_ptr_array_add(words, g_strndup(text, length));
        text += length;
    }
    g_ptr_array_add(words, NULL);
    return (GStrv)g_ptr_array_free(words, false);
}

bool piglit_read_flag(CaseReader *reader, unsigned line, const char *word, bool *flag)
{
    *flag = strcmp(word, "1") == 0 || strcmp(word, "true") == 0;
    return *flag || strcmp(word, "0") == 0 || strcmp(word, "false") == 0 ||
           refuse(reader, line, "'%.80s' is not true, false, 1 or 0", word);
}

bool piglit_read_count(CaseReader *reader, unsigned line, const char *word, const char *what,
                       uint64_t least, uint64_t most, uint64_t *count)
{
    char *end;
    *count = g_ascii_strtoull(word, &end, 0);
    return (*word && !*end && *word != '-' && *count >= least && *count <= most) ||
           refuse(reader, line,
                  "%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not '%.80s'", what,
                  least, most, word);
}

bool piglit_read_switch(CaseReader *reader, const PiglitSection *section, const char *key,
                        bool *flag)
{
    const PiglitSetting *setting = piglit_setting(section, key);
    return !setting || piglit_read_flag(reader, setting->line, setting->value, flag);
}
