/* The files of a reproducer, made from a failing run. */
#pragma once

#include "backends/vulkan/module_needs.h"
#include "harness/repro/api.h"
#include "harness/repro/session.h"
#include "kernel/kernel.h"

/* Starts the files that are written, and marks a folder as holding them. */
#define REPRO_MARK "Written by gpuconform repro"

/* What a reproducer is made from. */
typedef struct {
    const Settings *settings;
    const DeviceRecord *device;
    Status status; /* as in a ReproSession */
    const FailingRun *failing;
    /* A minimal program has only the launches, kernels and macros that matter to the bug, and no
     * guards unless they matter. Otherwise every call of the episode is made, with the very same
     * source. */
    bool is_minimal;
    unsigned rounds;
    bool value_varies; /* the wrong value is not the same each time */
} ReproSpec;

typedef struct {
    ReproSpec spec;
    const Trace *trace;
    const ReproApi *api;
    GHashTable *files; /* GBytes by name */

    /* What the other files of this folder put together. */
    GHashTable *flags; /* for the templates' #ifs */
    GString *code;     /* the kernels' source, as strings or comments */
    GString *data, *needs, *check, *declarations, *steps;
    GHashTable *identifiers; /* that are taken */
    GHashTable *arrays;      /* the identifier of each array's type and bytes */
    GHashTable *kernels;     /* the identifier of each "PROGRAM ENTRY" */
    GHashTable *memories;    /* the stem of the identifiers of each memory, by number */
} ReproSource;

/* Returns a reproducer that has no files yet. repro_assemble makes a whole one. */
ReproSource *repro_source_new(ReproSpec spec);
void repro_source_free(ReproSource *repro);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReproSource, repro_source_free)

/* Copies the bytes. A negative size means up to the NUL. */
void repro_add_file(ReproSource *repro, const char *name, const void *bytes, gssize size);
void repro_set_flag(ReproSource *repro, const char *flag, bool is_set);
bool repro_has_flag(const ReproSource *repro, const char *flag);
/* An identifier like `wish` that is not yet taken. The ReproSource owns it. */
const char *repro_identifier(ReproSource *repro, const char *wish);

/* The sentence that says what goes wrong, which may hold a driver's text. */
char *repro_summary(const ReproSpec *spec);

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
const char *repro_array(ReproSource *repro, const char *wish, Dtype type, const void *bytes,
                        size_t size);

/* The same for the values that were expected where the mismatch lies. */
const char *repro_expected(ReproSource *repro);

/* kernels.c */

/* Declares the Kernel of one entry point, and returns its identifier. Sets `is_new` the first time.
 */
const char *repro_kernel(ReproSource *repro, json_int_t program, json_int_t number, bool *is_new);

/* The compiler's options, without what the machine adds: the architecture, and where headers are.
 */
GPtrArray *unit_options(const json_t *unit);

/* How the name of a file of code ends, after its dot. */
const char *repro_code_suffix(Language language);

/* needs.c: makes the program refuse a device that lacks what a kernel uses. */

void repro_opencl_needs(ReproSource *repro, const json_t *extensions, const char *native_code);
void repro_vulkan_needs(ReproSource *repro, const Module *module, const json_t *kernel);
/* The rows of the program's table of what the run enabled on its Vulkan device. */
char *repro_vulkan_features(const ReproSource *repro);

/* steps.c */

void repro_steps(ReproSource *repro);
/* The identifier of a buffer or an image. */
char *repro_memory(ReproSource *repro, json_int_t number);

/* check.c: returns the expression that says whether the device did right. */

char *repro_check(ReproSource *repro);
