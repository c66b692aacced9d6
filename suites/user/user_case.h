/* One case of a case file: a document, read for one of its types. */
#pragma once

#include "backends/backend.h"
#include "suites/user/array_spec.h"
#include "suites/user/tolerance.h"

/* A kernel takes its arguments in this order, unless a native kernel gives its own. */
typedef enum {
    ROLE_INPUT,
    ROLE_OUTPUT,
    ROLE_SCRATCH,
    ROLE_SCALAR,
    ROLE_SHARED,
    ROLE_COUNT
} ArgumentRole;

/* A named array or scalar. */
typedef struct {
    char *name;
    unsigned line;
    ArgumentRole role;
    Dtype type;
    Shape shape;
    ArraySpec values; /* before the launch; a buffer with none starts poisoned */

    /* An output has one of these three. */
    ArraySpec expected;
    UserFormula *formula; /* its variables are the case's `sources` */
    bool agrees;
    OutputTolerance tolerance;
    Shape formula_shape; /* what the formula's operands broadcast to; as many elements as `shape` */
} CaseArgument;

/* Axes that were not given are 0. */
typedef struct {
    uint32_t threads[3], groups[3], group_size[3];
} LaunchSize;

enum { DEFAULT_GROUP_SIZE = 64 };

/* The number of threads or groups that the axes describe. It stops growing at UINT32_MAX. */
uint64_t axes_product(const uint32_t axes[3]);

/* A kernel as the file gives it, before it is fitted to a device. */
typedef struct {
    Kernel *kernel; /* the portable kernel has only its parameters here */
    char *file;     /* where its text is */
    char *body;     /* the portable kernel's text, which is parsed again for each group size */
    /* Each thread uses one element of each buffer and does not know which, so a reproducer may
     * run any range of the elements alone. */
    bool is_elementwise;
} UserKernel;

typedef struct {
    char *name; /* without the suite's */
    char *path;
    unsigned line;
    Dtype type;
    GPtrArray *arguments;
    GPtrArray *sources;       /* the arguments that have values before the launch */
    unsigned types, features; /* that it requires, as masks */
    LaunchSize launch;
    UserKernel portable; /* the one under `kernel`, in the kernel language */
    UserKernel natives[LANGUAGE_COUNT];
} UserCase;

static inline const UserCase *user_case_of(const void *spec)
{
    return *(const UserCase *const *)spec;
}

void user_case_free(UserCase *test);

void argument_free(CaseArgument *argument);
CaseArgument *argument_find(const UserCase *test, const char *name);
/* The bytes of the outputs on which devices must agree. */
size_t agreeing_bytes(const UserCase *test);

static inline size_t argument_length(const CaseArgument *argument)
{
    return shape_count(&argument->shape);
}

static inline size_t argument_bytes(const CaseArgument *argument)
{
    return argument_length(argument) * dtype_bytes(argument->type);
}

static inline const CaseArgument *argument_at(const GPtrArray *arguments, unsigned index)
{
    return arguments->pdata[index];
}

/* Generates the values of each of the case's sources. The same `state` gives the same values. */
GPtrArray *generate_sources(const UserCase *test, uint64_t state);
