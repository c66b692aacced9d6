/* Splits the text of one of piglit's program tests into sections of "key: value" settings. */
#pragma once

#include "suites/user/reader.h"

typedef struct {
    unsigned line;
    char *key;
    char *value; /* with its continued lines, and without comments; never empty */
} PiglitSetting;

typedef struct {
    unsigned line;
    GArray *settings;
} PiglitSection;

typedef struct {
    GArray *sections; /* [config], and then each [test] */
    GString *source;  /* the program, if the file holds it; or NULL */
    unsigned source_line;
    unsigned binary_line; /* of [program binary]; or 0 */
} PiglitFile;

/* Whether OpenCL C source has a config comment. */
bool piglit_has_config(const char *source);

bool piglit_parse_source(CaseReader *reader, const char *text, PiglitFile *file);
bool piglit_parse_program_test(CaseReader *reader, const char *text, PiglitFile *file);
void piglit_file_clear(PiglitFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PiglitFile, piglit_file_clear)

/* The last setting with that key, or NULL. */
const PiglitSetting *piglit_setting(const PiglitSection *section, const char *key);

/* Splits text at white space. */
GStrv piglit_words(const char *text);

/* These take what piglit does: 0, 1, false and true; and C's decimal, octal and hex numbers. */
bool piglit_read_flag(CaseReader *reader, unsigned line, const char *word, bool *flag);
bool piglit_read_count(CaseReader *reader, unsigned line, const char *word, const char *what,
                       uint64_t least, uint64_t most, uint64_t *count);
/* Leaves the flag as it is if the section does not have the key. */
bool piglit_read_switch(CaseReader *reader, const PiglitSection *section, const char *key,
                        bool *flag);
