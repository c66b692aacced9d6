/* The names that AmberScript gives to buffers, shaders and pipelines. */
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
