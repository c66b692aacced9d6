/* Opens the vendors' shared libraries by name. A library that is not there is a skip. One that
 * is there and cannot be used is any other error, so that a broken installation is never taken for
 * an absent one. */
#pragma once

#include "backends/backend.h"

/* `file` is a path, or a name for the dynamic linker to look for. `flags` are dlopen's. */
void *library_open(const char *file, int flags, GError **error);
/* The file that was loaded, with symbolic links resolved. */
char *library_path(void *library);

typedef struct {
    void *slot; /* a function pointer */
    const char *name;
} Symbol;

/* Fills each slot. `owner` names the library in the message about a missing symbol. */
bool library_resolve(void *library, const char *owner, const Symbol *symbols, size_t count,
                     GError **error);

/* For a list of function names: the members of a struct `api`, and the Symbols that fill them. A
 * header that renames a function to its current version does so in both. */
#define LIBRARY_MEMBER(name) __typeof__(name) *(name);
#define LIBRARY_SYMBOL(name) { &api.name, G_STRINGIFY(name) },
