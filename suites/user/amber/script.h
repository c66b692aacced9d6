/* A compute script as it was read, from AmberScript or from VkScript. */
#pragma once

#include "kernel/native.h"
#include "suites/user/amber/data_type.h"

enum { SCRIPT_MAX_PUSH_BYTES = 4096 };

typedef struct {
    const char *name;
    unsigned line;
    unsigned index; /* among the script's buffers */
    DataType type;
    size_t size;   /* in bytes */
    GBytes *start; /* all its bytes, or NULL if every value is `fill` */
    uint64_t fill;
    unsigned dimensions; /* of an image, or 0 */
    uint32_t extents[3];
    bool is_bound; /* so that a shader may change it */
} ScriptBuffer;

typedef struct {
    Language language;
    const char *code;
    size_t bytes;
    SourceLocation origin;
    const char *target_env; /* or NULL */
} ScriptShader;

/* A descriptor, or an argument of an OpenCL C kernel. */
typedef struct {
    unsigned line;
    ScriptBuffer *buffer;
    unsigned set, binding, element;
    size_t offset, range; /* in bytes; a range of 0 reaches the end */
    ImageKind view;
    bool is_argument; /* `binding` counts all the kernel's arguments, unless there is a `name` */
    const char *name;
    bool is_scalar; /* the buffer's fill is passed by value */
} ScriptBinding;

typedef struct {
    uint32_t id, bits;
} ScriptConstant;

typedef struct {
    const ScriptShader *shader;
    const char *entry;
    GArray *bindings, *constants;
    GPtrArray *options; /* for OpenCL C */
    ScriptBuffer *push_buffer;
    bool full_subgroups;
    unsigned subgroup_size; /* or 0 */
} ScriptPipeline;

typedef struct {
    unsigned line;
    const ScriptPipeline *pipeline;
    const char *entry;
    GBytes *push_bytes; /* or NULL */
    uint32_t groups[3];
} ScriptLaunch;

typedef struct {
    Scanner scanner;
    GPtrArray *buffers, *shaders, *pipelines;
    GArray *launches, *probes;
    GPtrArray *required; /* as backends/requirements.h names them */
} Script;

Script script_new(CaseReader *reader);
void script_clear(Script *script);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Script, script_clear)

/* The script owns what these three add. */
ScriptBuffer *script_add_buffer(Script *script, const char *name, DataType type);
ScriptShader *script_add_shader(Script *script, ScriptShader shader);
/* It starts as a copy of `parent`, unless that is NULL. */
ScriptPipeline *script_add_pipeline(Script *script, const ScriptPipeline *parent);

/* Refuses a size in bytes that passes the limit, and leaves the buffer as it was. */
bool script_resize(Script *script, ScriptBuffer *buffer, uint64_t size);
GBytes *script_buffer_bytes(const ScriptBuffer *buffer);
/* Replaces what the pipeline had in that place. */
void script_bind(Script *script, ScriptPipeline *pipeline, ScriptBinding binding);

/* Takes a feature or an extension as Amber names it. */
void script_require(Script *script, const char *name);
/* Turns the text of a shader, which is bytes in hex, into those bytes. */
void script_decode_hex(Script *script, ScriptShader *shader);

/* These two take the push constants. The second reads the three numbers of groups. */
void script_add_launch(Script *script, ScriptLaunch launch);
void script_read_launch(Script *script, const ScriptPipeline *pipeline, GBytes *push_bytes);
/* Reads one to four tolerances. Amber uses only the first for a buffer. */
Margin script_read_margin(Script *script);
/* Takes the probe's values. It comes after the launches so far. */
void script_add_probe(Script *script, ArrayProbe probe);
/* Reads the expected values of a probe, which has its kind, place, layout and margin. */
void script_read_probe(Script *script, ArrayProbe probe);

/* Amber's margin for floats where a script gives none. */
#define DEFAULT_MARGIN ((Margin){ 1e-6, true })

/* These read the text that the scanner is at. */
void read_amber_script(Script *script);
void read_vkscript(Script *script);
