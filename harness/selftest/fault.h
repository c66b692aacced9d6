/* The faults that `gpuconform selftest` plants. Each is a way for a driver to be wrong, and strikes
 * in every kernel that it fits; it knows nothing of the case that runs. */
#pragma once

#include "backends/backend.h"
#include "base/text.h"

/* The kinds that docs/selftest.md describes. */
#define KIND_DOMAIN "math-domain"
#define KIND_ROUNDING "rounding"
#define KIND_RANGE "sign-and-range"
#define KIND_REWRITES "rewrites"
#define KIND_SPECIALS "specials"
#define KIND_NARROW "narrow-formats"
#define KIND_GEOMETRY "group-geometry"
#define KIND_SIZES "extreme-sizes"
#define KIND_ARGUMENTS "argument-layout"
#define KIND_ATOMICS "atomics"
#define KIND_IMAGES "images"
#define KIND_COMPILER "compiler"
#define KIND_VERDICT "lost-verdict"
#define KIND_BLIND "blind-inputs"
#define KIND_REFERENCE "bad-reference"
#define KIND_ACCEPTANCE "acceptance-set"
#define KIND_REPORT "unreadable-report"

/* Where a fault is no fault, so that a case must go on passing. */
typedef enum {
    LEGAL_NOWHERE,
    LEGAL_EVERYWHERE,
    LEGAL_ON_VULKAN,
    LEGAL_IF_F32_FLUSHES,
    LEGAL_IF_F32_LACKS_SPECIALS,
    LEGAL_IF_F32_ROUNDS_FREELY,
    LEGAL_ON_VULKAN_IF_F16_FLUSHES,
    LEGAL_ON_VULKAN_IF_F16_ROUNDS_FREELY,
} Legality;

/* The bindings that a fault replaces. A field that is 0 matches any, but `lanes` 0 is a scalar. */
typedef struct {
    BindingKind kind;
    const char *names; /* of builtins, separated by spaces */
    unsigned types;    /* for a conversion, the result's */
    unsigned from;
    unsigned lanes;
} Target;

/* The real device, for the faults that act on it. */
typedef struct {
    const Backend *backend;
    Context *context;
    const DeviceInfo *info;
    GHashTable *sizes; /* of each Memory that is a buffer, guards included */
    /* In this case so far. */
    unsigned launches; /* the present one included */
    bool has_refused, has_loaded;
} Victim;

typedef struct {
    const Victim *victim;
    Binary *binary;
    Dispatch dispatch;
    GError **error;
} Launch;

typedef struct {
    Memory *memory;
    ImageShape shape;
    size_t pitch;
    bool to_device;
} ImageTransfer;

typedef struct {
    const char *name;
    const char *kind;
    const char *what;
    /* Where to look for a case that notices. Faults that go into every suite have the rest of the
     * pattern here, after the suite's name. */
    const char *cases;
    const char *shows_as; /* the status that a case must end with; NULL for "fail" */
    Legality legality;

    /* Optional: the only kernels that it fits. */
    bool (*fits)(const Kernel *kernel);

    /* A fault of the compiler. `with` replaces the macros of `target`: it is in the dialect, with
     * operands a to d and the $ names of rewrite.h. With `pattern`, it instead replaces the matches
     * in the kernel's text. */
    Target target;
    const char *pattern;
    const char *with;
    /* These change their argument, and say whether they did. */
    bool (*alter_binding)(Binding *binding);
    bool (*alter_param)(Param *param);

    /* A fault of the runtime. Each calls fault_strike when it does harm. */
    Binary *(*build)(const Victim *victim, const CompileUnit *unit, GError **error);
    bool (*launch)(Launch *launch);
    void (*before_write)(size_t *bytes);
    void (*before_transfer)(ImageTransfer *transfer);
} Fault;

/* Each table ends with an empty row. */
extern const Fault float_faults[], integer_faults[], parallel_faults[], argument_faults[],
    runtime_faults[], build_faults[], faults_of_every_suite[];

/* Every fault, by kind, with one of `faults_of_every_suite` for each suite. Lives for ever. */
const GPtrArray *faults_all(void);

/* `device` is a device record. */
bool fault_is_legal(const Fault *fault, const json_t *device, const char *contract);

/* The worker prints this when the fault first strikes, which survives a crash or a hang. */
#define FAULT_STRUCK "[the planted fault has struck]"
/* The reason for which a program is not built when the fault fits none of its kernels. */
#define FAULT_FITS_NOTHING "the planted fault fits none of its kernels"
