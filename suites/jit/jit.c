/* Tests the run-time compilers themselves: what they accept and refuse, and what they hand back. */
#include "suites/jit/jit_case.h"

#define OPTIONS(opencl, nvrtc, hiprtc)                                                             \
    .options = {                                                                                   \
        [FRONTEND_OPENCL] = (opencl), [FRONTEND_NVRTC] = (nvrtc), [FRONTEND_HIPRTC] = (hiprtc)     \
    }
#define OPTION(text) OPTIONS(text, text, text)

/* A Vulkan driver takes SPIR-V, and invalid SPIR-V is undefined behaviour. */
#define ON_TEXT                                                                                    \
    .frontends = ~FRONTEND_BIT(FRONTEND_GLSLANG), .lacking = "source text",                        \
    .why = "it would test the GLSL compiler and never reach the driver"
#define ON_AMD                                                                                     \
    .frontends = FRONTEND_BIT(FRONTEND_HIPRTC), .lacking = "wavefront size",                       \
    .why = "only AMD's compiler takes a request for one"

/* The preprocessor checks the macro's value too, so that a compile-only device can test it. */
#define OFFSET_IS(value, before)                                                                   \
    .offset = (value),                                                                             \
    .preface = before "#if OFFSET != " #value "\n#error OFFSET is not " #value "\n#endif\n"
#define FROM_HEADER OFFSET_IS(23, "#include \"offset.h\"\n"), .header = "#define OFFSET 23\n"
#define IGNORES_COUNT .preface = "#define COUNT 1031u\n"
G_STATIC_ASSERT(JIT_COUNT == 1031);

static const JitCase cases[] = {
    { "launch", "tail", jit_tail, jit_run },
    { "launch", "stride", jit_stride, jit_run_striding },
    { "launch", "cuboid", jit_cuboid, jit_run },

    /* Every API must take these depths. SPIR-V requires 1,023 levels ("Universal Limits"), C99 and
     * so OpenCL C 127 ("Translation limits"), and C++ recommends 256. */
    { "nesting", "if16", jit_nested_if, jit_run_nested_if, .depth = 16 },
    { "nesting", "if60", jit_nested_if, jit_run_nested_if, .depth = 60 },
    { "nesting", "if120", jit_nested_if, jit_run_nested_if, .depth = 120 },
    { "nesting", "else_if16", jit_else_if_chain, jit_run_else_if_chain, .depth = 16 },
    { "nesting", "else_if60", jit_else_if_chain, jit_run_else_if_chain, .depth = 60 },
    { "nesting", "else_if120", jit_else_if_chain, jit_run_else_if_chain, .depth = 120 },

    { "binary", "reload", jit_tail, jit_run_reloaded },
    { "binary", "ptx", jit_tail, jit_run_from_ptx, .frontends = FRONTEND_BIT(FRONTEND_NVRTC),
      .lacking = "PTX", .why = "only NVRTC makes it" },

    { "error", "syntax", jit_plain, jit_refuse_program, "#define OFFSET 7 +\n", ON_TEXT },
    { "error", "undeclared", jit_plain, jit_refuse_program, "#define OFFSET nowhere\n", ON_TEXT },
    { "error", "directive", jit_plain, jit_refuse_program, "#error stopped_on_purpose\n",
      .logged = "stopped_on_purpose", ON_TEXT },
    { "error", "entry", jit_plain, jit_refuse_entry, .frontends = ~FRONTEND_BIT(FRONTEND_GLSLANG),
      .lacking = "entry point", .why = "Vulkan leaves one that is missing undefined" },

    { "warning", "default", jit_as_given, jit_run, IGNORES_COUNT, ON_TEXT },
    /* OpenCL does not say what a compiler warns of, and NVRTC does not document its numbers. */
    { "warning", "as_error", jit_plain, jit_refuse_warning, IGNORES_COUNT,
      OPTIONS("-Werror", "--diag-error=826", "-Wunused-parameter -Werror"),
      .unpromised = FRONTEND_BIT(FRONTEND_OPENCL) | FRONTEND_BIT(FRONTEND_NVRTC), ON_TEXT },
    { "warning", "directive", jit_plain, jit_refuse_warning, "#warning warned_on_purpose\n",
      OPTIONS("-Werror", "--diag-error=1105", "-Werror"), .logged = "warned_on_purpose",
      .unpromised = FRONTEND_BIT(FRONTEND_OPENCL) | FRONTEND_BIT(FRONTEND_NVRTC), ON_TEXT },

    { "flag", "unoptimized", jit_tail, jit_run, .features = FEATURE_BIT(FEATURE_UNOPTIMIZED) },
    { "flag", "fast_math", jit_as_given, jit_run, .features = FEATURE_BIT(FEATURE_FAST_MATH),
      ON_TEXT },
    { "flag", "standard", jit_as_given, jit_run,
      OPTIONS("-cl-std=CL1.1", "--std=c++17", "-std=c++17"), ON_TEXT },
    { "flag", "quiet", jit_as_given, jit_run, OPTION("-w"), ON_TEXT },
    { "flag", "flush", jit_as_given, jit_run,
      OPTIONS("-cl-denorms-are-zero", "--ftz=true", "-fgpu-flush-denormals-to-zero"), ON_TEXT },
    { "flag", "contract", jit_as_given, jit_run,
      OPTIONS("-cl-mad-enable", "--fmad=false", "-ffp-contract=off"), ON_TEXT },
    { "flag", "unknown", jit_plain, jit_refuse_option, OPTION("--no-such-flag"), ON_TEXT },

    { "define", "value", jit_as_given, jit_run, OFFSET_IS(77, ""), OPTION("-DOFFSET=77"), ON_TEXT },
    { "define", "bare", jit_as_given, jit_run, OFFSET_IS(1, ""), OPTION("-DOFFSET"), ON_TEXT },
    { "define", "target", jit_own_macros, jit_run, ON_TEXT },
    { "include", "file", jit_plain, jit_run_included, FROM_HEADER, ON_TEXT },
    { "include", "memory", jit_as_given, jit_run, FROM_HEADER, ON_TEXT },
    { "module", "several", jit_several, jit_run, "#define SEVERAL\n" },

    { "subgroup", "size", jit_subgroup, jit_compare_subgroup },
    { "subgroup", "wave64", jit_wavefront, jit_compare_wavefront, OPTION("-mwavefrontsize64"),
      .lanes = 64, ON_AMD },
    { "subgroup", "wave32", jit_wavefront, jit_compare_wavefront, OPTION("-mno-wavefrontsize64"),
      .lanes = 32, ON_AMD },
    { "subgroup", "wave16", jit_plain, jit_refuse_option, OPTION("-mwavefrontsize16"), ON_AMD },
};

/* Each case is a build of its own, so each is its own batch. */
static void list_cases(CaseList *list)
{
    for (const JitCase *test = cases; test < cases + G_N_ELEMENTS(cases); test++) {
        g_autofree char *name = g_strconcat(test->subject, ".u32.", test->variant, NULL);
        case_list_add(list, test, sizeof *test, name, "%s", name);
    }
}

static bool applies_to(const JitCase *test, const DeviceInfo *device)
{
    return !test->frontends || (test->frontends & FRONTEND_BIT(device->frontend));
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    const JitCase *test = spec;
    if (applies_to(test, device))
        test->kernels(test, device, kernels);
}

static void run_case(const void *spec, CaseRun *run)
{
    const JitCase *test = spec;
    if (applies_to(test, run->device->info))
        test->run(test, run);
    else
        run_lacks(run, SKIP_API, test->lacking, "%s", test->why);
}

const Suite suite_jit = { "jit", list_cases, add_kernels, run_case, .tests_compiler = true };
