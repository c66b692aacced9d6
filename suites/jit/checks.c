/* On a compile-only device these make every check but those that need a launch. */
#include "suites/jit/jit.h"

#include <glib/gstdio.h>

/* A reproducer asks its own device for the size. */
static const char subgroup_check[] = {
#include "suites/jit/subgroup.template.inc"
};

static bool can_launch(const Trial *trial)
{
    return !trial->outcome.error && !trial->device->info->compile_only;
}

/* Each further kernel of a case adds one more. */
static void expect_affine(Trial *trial, unsigned offset, uint64_t threads, const char *where)
{
    for (unsigned k = 0; can_launch(trial) && k < trial->kernels->len; k++) {
        uint32_t values[JIT_COUNT], expected[JIT_COUNT];
        for (size_t i = 0; i < JIT_COUNT; i++) {
            values[i] = (uint32_t)random_bits(&trial->random);
            expected[i] = values[i] * 3 + (offset ? offset : JIT_OFFSET) + k;
        }
        g_autoptr(Tensor) input = tensor_input(trial, "values", DTYPE_U32, JIT_COUNT, values);
        g_autoptr(Tensor) output = tensor_output(trial, "results", DTYPE_U32, JIT_COUNT, expected);
        trial_launch(
            trial, k, threads,
            (Argument[]){ tensor_argument(input), tensor_argument(output), { .bits = JIT_COUNT } });
        trial_expect(trial, output, expected, where);
    }
}

void jit_run(const JitCase *test, Trial *trial)
{
    expect_affine(trial, test->offset, JIT_COUNT, "the results");
}

void jit_run_striding(const JitCase *test, Trial *trial)
{
    const Kernel *kernel = trial->kernels->pdata[0];
    expect_affine(trial, test->offset, (uint64_t)JIT_STRIDING_GROUPS * kernel->group_size,
                  "the results");
}

/* A program that a case builds for itself. While it lasts, it is the one that the trial runs. */
typedef struct {
    Trial *trial;
    Program *program; /* NULL where there is a refusal */
    GError *refusal;
    Program *earlier_program;
    const GPtrArray *earlier_kernels;
} Attempt;

/* Takes the kernel. */
static Attempt attempt_build(Trial *trial, Kernel *kernel)
{
    g_autoptr(GPtrArray) kernels = g_ptr_array_new_with_free_func((GDestroyNotify)kernel_free);
    g_ptr_array_add(kernels, kernel);
    Attempt attempt = { trial, .earlier_program = trial->program,
                        .earlier_kernels = trial->kernels };
    attempt.program = device_build(trial->device, kernels, false, &attempt.refusal);
    if (attempt.program) {
        trial->program = attempt.program;
        trial->kernels = kernels;
    }
    trial->on_progress();
    return attempt;
}

static void attempt_clear(Attempt *attempt)
{
    attempt->trial->program = attempt->earlier_program;
    attempt->trial->kernels = attempt->earlier_kernels;
    g_clear_pointer(&attempt->program, program_free);
    g_clear_error(&attempt->refusal);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Attempt, attempt_clear)

/* Makes a refusal the case's error. */
static bool must_have_built(Attempt *attempt)
{
    GError **error = &attempt->trial->outcome.error;
    if (attempt->refusal && !*error)
        *error = g_steal_pointer(&attempt->refusal);
    return !*error;
}

static bool compiler_refused(const Attempt *attempt)
{
    return g_error_matches(attempt->refusal, BACKEND_ERROR, BACKEND_ERROR_BUILD);
}

/* About a refusal. `logged` is as in Evidence. */
static void expect_that(Trial *trial, bool holds, const char *what, const char *got,
                        const char *expected, const char *logged)
{
    trial->outcome.checked++;
    Example *example = holds ? NULL : outcome_forbid(&trial->outcome);
    if (example) {
        example->what = g_strdup(what);
        example->got = g_strdup(got);
        example->exact = g_strdup(expected);
    }
    trial_show(trial, example, &(Evidence){ .logged = logged });
}

static void run_reloaded(const JitCase *test, Trial *trial, bool as_ptx)
{
    expect_affine(trial, test->offset, JIT_COUNT, "the results from the source");
    if (!can_launch(trial))
        return;
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    test->kernels(test, trial->device->info, kernels);
    g_auto(Attempt) attempt = attempt_build(trial, kernels->pdata[0]);
    if (must_have_built(&attempt) && program_reload(attempt.program, as_ptx, &trial->outcome.error))
        expect_affine(trial, test->offset, JIT_COUNT, "the results from the saved binary");
}

void jit_run_reloaded(const JitCase *test, Trial *trial)
{
    run_reloaded(test, trial, false);
}

void jit_run_from_ptx(const JitCase *test, Trial *trial)
{
    run_reloaded(test, trial, true);
}

static void run_with_folder(const JitCase *test, Trial *trial, const char *folder)
{
    /* OpenCL takes its options as one line. */
    bool is_quoted = trial->device->info->frontend == FRONTEND_OPENCL && strchr(folder, ' ');
    g_autofree char *option = g_strdup_printf(is_quoted ? "-I\"%s\"" : "-I%s", folder);
    g_auto(Attempt) attempt =
        attempt_build(trial, jit_native(&(JitCase){ .preface = test->preface }, trial->device->info,
                                        "affine", option));
    if (must_have_built(&attempt))
        jit_run(test, trial);
}

void jit_run_included(const JitCase *test, Trial *trial)
{
    GError **error = &trial->outcome.error;
    g_autofree char *folder = g_dir_make_tmp("gpuconform-XXXXXX", error);
    if (!folder)
        return;
    g_autofree char *path = g_build_filename(folder, "offset.h", NULL);
    if (g_file_set_contents(path, test->header, -1, error))
        run_with_folder(test, trial, folder);
    g_remove(path);
    g_rmdir(folder);
}

/* Both what was built before, and something that the compiler has not seen. */
static void expect_still_working(Trial *trial)
{
    expect_affine(trial, 0, JIT_COUNT, "an earlier kernel's results after the refusal");
    const JitCase fresh = { .preface = "#define OFFSET 11\n", .offset = 11 };
    g_auto(Attempt) attempt =
        attempt_build(trial, jit_native(&fresh, trial->device->info, "affine", NULL));
    if (must_have_built(&attempt))
        expect_affine(trial, fresh.offset, JIT_COUNT, "a new kernel's results after the refusal");
}

/* Returns whether it was refused. `what` ends "the build of ...". */
static bool expect_refusal(const JitCase *test, Attempt *attempt, const char *what)
{
    Trial *trial = attempt->trial;
    bool refused = compiler_refused(attempt);
    if (!refused && !must_have_built(attempt))
        return false;
    g_autofree char *build = g_strconcat("the build of ", what, NULL);
    if (!refused && (test->unpromised & FRONTEND_BIT(trial->device->info->frontend)))
        trial_skip(trial, "not promised: %s was accepted, which the API allows", build);
    else
        expect_that(trial, refused, build, "accepted", "refused", NULL);
    return refused;
}

static void expect_log(const JitCase *test, const Attempt *attempt)
{
    g_autofree char *log = g_strstrip(g_strdup(strchr(attempt->refusal->message, '\n')));
    g_autofree char *expected = test->logged ? g_strdup_printf("one that holds '%s'", test->logged)
                                             : g_strdup("one that says why");
    expect_that(attempt->trial, *log && (!test->logged || strstr(log, test->logged)),
                "the log of the refusal", *log ? log : "(empty)", expected,
                test->logged ? test->logged : "");
}

void jit_refuse_program(const JitCase *test, Trial *trial)
{
    g_auto(Attempt) attempt =
        attempt_build(trial, jit_native(test, trial->device->info, "affine", NULL));
    if (!expect_refusal(test, &attempt, "a wrong program"))
        return;
    expect_log(test, &attempt);
    expect_still_working(trial);
}

void jit_refuse_entry(const JitCase *test, Trial *trial)
{
    g_auto(Attempt) attempt =
        attempt_build(trial, jit_native(test, trial->device->info, "absent", NULL));
    bool refused = attempt.refusal && strstr(attempt.refusal->message, "'absent'");
    if (!refused && !must_have_built(&attempt))
        return;
    expect_that(trial, refused, "a kernel that the program lacks", "found", "not found", NULL);
    if (refused)
        expect_still_working(trial);
}

void jit_refuse_option(const JitCase *test, Trial *trial)
{
    const DeviceInfo *info = trial->device->info;
    g_auto(Attempt) attempt = attempt_build(trial, jit_native(test, info, "affine", NULL));
    g_autofree char *what = g_strconcat("a kernel with ", test->options[info->frontend], NULL);
    if (expect_refusal(test, &attempt, what))
        expect_still_working(trial);
}

/* A refusal shows nothing unless a kernel with no such fault builds under the same options. */
static bool builds_when_clean(const JitCase *test, Trial *trial)
{
    const DeviceInfo *info = trial->device->info;
    JitCase clean = *test;
    clean.preface = NULL;
    g_auto(Attempt) attempt = attempt_build(trial, jit_native(&clean, info, "affine", NULL));
    if (compiler_refused(&attempt) && (test->unpromised & FRONTEND_BIT(info->frontend)))
        trial_skip(trial, "not promised: with %s, even a clean kernel is refused: %s",
                   test->options[info->frontend], attempt.refusal->message);
    return must_have_built(&attempt);
}

void jit_refuse_warning(const JitCase *test, Trial *trial)
{
    const DeviceInfo *info = trial->device->info;
    if (!builds_when_clean(test, trial))
        return;
    g_auto(Attempt) attempt = attempt_build(trial, jit_native(test, info, "affine", NULL));
    g_autofree char *what =
        g_strconcat("a suspect kernel under ", test->options[info->frontend], NULL);
    if (expect_refusal(test, &attempt, what))
        expect_log(test, &attempt);
}

/* `check` is as in Evidence. */
static void expect_lanes(Trial *trial, unsigned lanes, const char *check)
{
    if (!can_launch(trial))
        return;
    unsigned threads = ((const Kernel *)trial->kernels->pdata[0])->group_size, count = 2 * threads;
    g_autofree uint32_t *expected = g_new(uint32_t, count);
    for (unsigned i = 0; i < count; i++)
        expected[i] = lanes;
    g_autoptr(Tensor) output = tensor_output(trial, "results", DTYPE_U32, count, expected);
    trial_launch(trial, 0, threads, (Argument[]){ tensor_argument(output) });
    tensor_set_check(output, check);
    trial_expect(trial, output, expected, "the subgroup sizes that the threads see");
}

void jit_compare_subgroup(const JitCase *test G_GNUC_UNUSED, Trial *trial)
{
    const Kernel *kernel = trial->kernels->pdata[0];
    expect_lanes(trial, program_subgroup_size(trial->program, kernel->name, &trial->outcome.error),
                 subgroup_check);
}

/* The backend holds each code object's wavefront size against the options. Asked for a size that
 * its architecture lacks, a compiler may refuse, or keep the one size that there is. */
void jit_compare_wavefront(const JitCase *test, Trial *trial)
{
    const DeviceInfo *info = trial->device->info;
    if (info->wavefronts & test->lanes) {
        expect_lanes(trial, test->lanes, NULL);
        return;
    }
    g_auto(Attempt) attempt = attempt_build(trial, jit_warp(test, info));
    if (compiler_refused(&attempt) || must_have_built(&attempt))
        expect_lanes(trial, info->subgroup_size, NULL);
}
