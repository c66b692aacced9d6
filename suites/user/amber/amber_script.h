/* What the files that read AmberScript share. */
#pragma once

#include "suites/user/amber/script.h"

typedef enum { NAMED_BUFFER, NAMED_SHADER, NAMED_PIPELINE, NAMED_FILE, NAMED_COUNT } NamedKind;

typedef struct {
    Script *script;
    Scanner *scanner;
    GHashTable *names[NAMED_COUNT];
} AmberReader;

/* Reads a name, and returns what it was given to; or NULL after an error. */
void *amber_scan_named(AmberReader *reader, NamedKind kind);
void amber_give_name(AmberReader *reader, NamedKind kind, const char *name, void *item);

/* Each of these starts after the word that names its command. */

/* declarations.c */
void amber_read_buffer(AmberReader *reader);
void amber_read_image(AmberReader *reader);
void amber_read_shader(AmberReader *reader);
void amber_read_virtual_file(AmberReader *reader);

/* pipeline.c */
void amber_read_pipeline(AmberReader *reader);
void amber_read_derived_pipeline(AmberReader *reader);
