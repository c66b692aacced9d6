/* The faults that `gpuconform selftest` plants. Each is a way for a driver to be wrong, and acts
 * on every kernel that it fits. It knows nothing of the case that runs. */
#pragma once

#include "backends/backend.h"
#include "reports/journal/run_records.h"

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

/* Where the API allows what a fault does, so that the cases must go on passing. */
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
} FaultTarget;

/* The device under the fault layer. */
typedef struct {
    const Backend *backend;
    Context *context;
    const DeviceInfo *info;
    GHashTable *sizes; /* of each Memory that is a buffer, guards included */
    /* What has happened since the fault was planted. */
    unsigned launches; /* the present one included */
    bool has_refused;  /* a build has failed */
    bool has_loaded;   /* a saved binary was loaded */
    bool has_triggered;
} RealDevice;

typedef struct {
    RealDevice *device;
    Binary *binary;
    Dispatch dispatch;
    GError **error;
} FaultLaunch;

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
    FaultTarget target;
    const char *pattern;
    const char *with;
    /* These change their argument, and say whether they did. */
    bool (*alter_binding)(Binding *binding);
    bool (*alter_param)(Param *param);

    /* A fault of the runtime. Each calls fault_trigger when it does harm. */
    Binary *(*build)(RealDevice *device, const CompileUnit *unit, GError **error);
    bool (*launch)(FaultLaunch *launch);
    void (*before_write)(RealDevice *device, size_t *bytes);
    void (*before_transfer)(RealDevice *device, ImageTransfer *transfer);
} Fault;

/* Each table ends with an empty row. */
extern const Fault float_faults[], integer_faults[], parallel_faults[], argument_faults[],
    runtime_faults[], build_faults[], faults_of_every_suite[];

bool fault_is_legal(const Fault *fault, const DeviceRecord *device, const char *contract);

/* The worker prints this when the fault first does harm. Its log survives a crash or a hang. */
#define FAULT_TRIGGERED "[the planted fault was triggered]"

/* Tells the supervisor that the fault has done its harm. */
void fault_trigger(RealDevice *device);

/* Launches on the real device. */
bool launch_really(const FaultLaunch *launch);
/* The same, but if `is_lost` it triggers the fault and launches nothing. */
bool launch_unless(bool is_lost, const FaultLaunch *launch);

/* Reads the bytes between the guards of a buffer parameter. Returns NULL after an error. */
GByteArray *launch_read(const FaultLaunch *launch, unsigned param);
/* `offset` counts from the first of those bytes, and may lie in a guard. */
bool launch_write(const FaultLaunch *launch, unsigned param, ptrdiff_t offset, const void *from,
                  size_t bytes);
size_t launch_buffer_bytes(const FaultLaunch *launch, unsigned param);
