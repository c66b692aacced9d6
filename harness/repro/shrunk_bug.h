/* A shrunk bug as launches on buffers, with the values that are allowed. It is what a test file
 * needs, in no format's terms. */
#pragma once

#include "base/array.h"
#include "harness/repro/repro_source.h"
#include "kernel/kernel.h"
#include "references/judge/value_set.h"

typedef struct {
    char *name;     /* an identifier that nothing else in the bug has */
    Array *initial; /* its contents before the first launch; an output's are its poison */
    bool is_output; /* a launch may store to it */
} BugBuffer;

typedef struct {
    ParamKind kind; /* a buffer, a value or PARAM_SHARED; never an image */
    char *name;     /* as BugBuffer's; NULL for a buffer */
    const BugBuffer *buffer;
    Array *value;        /* one element for a scalar, and bytes or words for the other values */
    size_t shared_bytes; /* OpenCL's __local argument, or CUDA's dynamic shared memory */
    unsigned binding;    /* of a buffer on Vulkan, in set 0 */
} BugArgument;

typedef struct {
    Language language;
    /* The driver gets `spirv` if there is one. `source` is then only for people to read, unless the
     * kernel is native GLSL. */
    char *source;
    GBytes *spirv;
    bool is_native; /* a suite or a user wrote the code, and it was not printed from a tree */
    char *entry;
    GStrv options;                /* of the compiler */
    GStrv extensions;             /* that the source needs */
    uint32_t group[3], groups[3]; /* threads in a group, and groups in the grid; none is 0 */
    unsigned dimensions;
    GArray *arguments; /* of BugArgument, in the kernel's order */

    /* These are for Vulkan. */
    GBytes *block;   /* the values as the shader reads them, in whole words; it may be empty */
    bool is_uniform; /* the block is a uniform buffer, and not push constants */
    unsigned uniform_binding;
    unsigned subgroup_size; /* that is required, or 0 */
    bool is_unoptimized;
    bool has_signed_remainder; /* of negative numbers, which needs maintenance8 */
} BugLaunch;

typedef struct {
    const ReproSpec *spec; /* the device, the status, and the call log */
    /* Up to three lines for a comment, which say where it was seen, what goes wrong and by which
     * clause. The first holds REPRO_MARK, and must be written. They are printable ASCII, and
     * neither open nor end a C comment. */
    GStrv summary;
    GPtrArray *buffers; /* of BugBuffer */
    GArray *launches;   /* of BugLaunch, in order; there is at least one */
    /* The bug is in building the code. The arguments and sizes are only placeholders, so nothing
     * must be launched. */
    bool only_builds;
    bool is_stray_write; /* only a format that has guards is asked to write such a bug */
    /* `allowed` holds only under the float controls that the Vulkan module declares. */
    bool needs_module;
    bool is_second_try; /* what the format wrote first was refused, or did not show the bug */

    /* The buffer with the wrong value. It is NULL for any other kind of bug. */
    const BugBuffer *output;
    size_t index;
    uint64_t got;
    uint64_t exact;   /* an allowed value: the nearest to right, or else one near it */
    ValueSet allowed; /* for that element: all that the contract allows, and nothing else */
    /* If every element of the output has one right value, these are they. Zeros of either sign are
     * alike, and so are NaNs. Otherwise it is NULL, and the other elements must not be judged. */
    Array *expected;
} ShrunkBug;

/* Fails with form_cannot if launches on buffers cannot show the bug, as for an image. */
ShrunkBug *shrunk_bug_new(const ReproSpec *spec, GError **error);
void shrunk_bug_free(ShrunkBug *bug);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShrunkBug, shrunk_bug_free)

/* Adds a file that lies beside the test file. Its name is like kernel2.spv or repro-x.npy: see
 * folder.c. A negative size means up to the NUL. */
void form_add_file(GHashTable *files, const char *name, const void *bytes, gssize size);

/* Says why a test file cannot show the bug, and returns false. The reason completes the sentence
 * "The bug cannot be written in this format, because ...". */
G_GNUC_PRINTF(2, 3) bool form_cannot(GError **error, const char *reason, ...);

static inline const BugLaunch *bug_launch(const ShrunkBug *bug, unsigned index)
{
    return &g_array_index(bug->launches, BugLaunch, index);
}

static inline const BugArgument *bug_argument(const BugLaunch *launch, unsigned index)
{
    return &g_array_index(launch->arguments, BugArgument, index);
}
