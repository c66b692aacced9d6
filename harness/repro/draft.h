/* The files of a reproducer, made from a sighting. */
#pragma once

#include "harness/repro/bench.h"

/* Starts the files that are written, and marks a folder as holding them. */
#define DRAFT_MARK "Written by gpuconform repro"

typedef struct {
    const Settings *settings;
    const json_t *device; /* its record */
    Status status;        /* as a Bench's */
    const Sighting *sighting;
    /* With only the launches, kernels and macros that bear on the fault, and no guards unless they
     * do. Otherwise every call of the episode is made, with the very same source. */
    bool is_tidy;
    unsigned rounds;
    bool value_varies; /* the wrong value is not the same each time */
} Recipe;

typedef struct {
    Recipe recipe;
    const Trace *trace;
    GHashTable *files; /* GBytes by name */

    /* What the other files of this folder put together. */
    GHashTable *flags; /* for the templates' #ifs */
    GString *code, *data, *needs, *check, *declarations, *steps;
    GHashTable *identifiers; /* that are taken */
    GHashTable *arrays;      /* the identifier of each array's type and bytes */
    GHashTable *kernels;     /* the identifier of each "PROGRAM ENTRY" */
    GHashTable *memories;    /* the stem of the identifiers of each memory, by number */
} Draft;

/* Whether there is a template for the device's API. */
bool draft_knows(const json_t *device);

Draft *draft_new(Recipe recipe);
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

/* Copies the bytes. A negative size means up to the NUL. */
void draft_add_file(Draft *draft, const char *name, const void *bytes, gssize size);
void draft_set(Draft *draft, const char *flag, bool is_set);
bool draft_has(const Draft *draft, const char *flag);
/* An identifier like `wish` that is not yet taken. The draft owns it. */
const char *draft_identifier(Draft *draft, const char *wish);

/* The sentence that says what goes wrong, which may hold a driver's text. */
char *recipe_summary(const Recipe *recipe);

/* literals.c */

/* As a C string. With `indent`, each line of the text is a line of the source. */
void append_c_string(GString *source, const char *text, const char *indent);
void append_definition(GString *source, const char *macro, const char *text);
/* A comment's words, which cannot end it. */
char *comment_text(const char *text);
const char *c_type_name(Dtype type);
/* One value as C, or NULL if only its bits can say it. */
char *c_literal(Dtype type, uint64_t bits);
/* Declares the shortest array that repeats to these bytes, once, and returns its identifier. */
const char *draft_array(Draft *draft, const char *wish, Dtype type, const void *bytes, size_t size);

/* kernels.c */

/* Declares the Kernel of one entry point, and returns its identifier. Sets `is_new` the first time.
 */
const char *draft_kernel(Draft *draft, json_int_t program, json_int_t number, bool *is_new);

/* needs.c: makes the program refuse a device that lacks what a kernel uses. */

void draft_opencl_needs(Draft *draft, const char *source);
void draft_spirv_needs(Draft *draft, const uint32_t *words, size_t count);

/* steps.c */

void draft_steps(Draft *draft);
/* The identifier of a buffer or an image. */
char *draft_memory(Draft *draft, json_int_t number);

/* check.c: returns the expression that says whether the device did right. */

char *draft_check(Draft *draft);
/* The identifier of the evidence's expected values. */
const char *draft_expected(Draft *draft);
