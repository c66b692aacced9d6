/* A case of the jit suite, and the functions that its table picks from. Nearly every case builds a
 * kernel that writes 3 * value + offset. */
#pragma once

#include "suites/lib/lib.h"

enum { JIT_COUNT = 1031, JIT_GROUP = 64, JIT_OFFSET = 7, JIT_STRIDING_GROUPS = 3 };

#define FRONTEND_BIT(frontend) (1U << (frontend))

typedef struct JitCase JitCase;
typedef void JitKernels(const JitCase *test, const DeviceInfo *device, GPtrArray *kernels);
typedef void JitRun(const JitCase *test, CaseRun *run);

struct JitCase {
    const char *subject, *variant;
    JitKernels *kernels; /* those that must build */
    JitRun *run;
    const char *preface;                 /* text before the native kernel */
    const char *options[FRONTEND_COUNT]; /* separated by spaces */
    const char *header;                  /* the text of offset.h */
    unsigned features;
    unsigned offset; /* 0 for JIT_OFFSET */
    unsigned lanes;  /* of the wavefront that the options ask for */
    unsigned depth;  /* of the deepest branch, in a case about nesting */
    /* What the log of a refusal must hold besides some text, or NULL. */
    const char *logged;
    /* The frontends that do not promise the refusal, as a mask. */
    unsigned unpromised;
    /* The frontends to which the case applies, as a mask, or 0 for all. The others skip it, with
     * `lacking` and `why` as the reason. */
    unsigned frontends;
    const char *lacking, *why;
};

/* These are in the kernel language. */
JitKernels jit_tail, jit_stride, jit_nested_if, jit_else_if_chain;
/* These are in the device's own language. The first has the case's preface, options and header,
 * and the second has none of them. */
JitKernels jit_as_given, jit_plain;
JitKernels jit_cuboid, jit_several, jit_own_macros, jit_subgroup, jit_wavefront;

/* `extra` is one more option, or NULL. */
Kernel *jit_native(const JitCase *test, const DeviceInfo *device, const char *entry,
                   const char *extra);
Kernel *jit_warp(const JitCase *test, const DeviceInfo *device);

/* Launches a kernel that has the parameters `values`, `results` and `count`, and checks its
 * results. */
void jit_check(CaseRun *run, unsigned kernel, uint64_t threads, const Array *values,
               const Oracle *oracle);

JitRun jit_run, jit_run_striding, jit_run_reloaded, jit_run_from_ptx, jit_run_included;
JitRun jit_refuse_program, jit_refuse_entry, jit_refuse_option, jit_refuse_warning;
JitRun jit_run_nested_if, jit_run_else_if_chain;
JitRun jit_compare_subgroup, jit_compare_wavefront;
