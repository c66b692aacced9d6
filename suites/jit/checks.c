/* On a compile-only device these make every check but those that need a launch. */
#include "suites/jit/jit.h"

#include <glib/gstdio.h>

/* A reproducer asks its own device for the size. */
static const char subgroup_check[] = {
#include "suites/jit/subgroup.template.inc"
};

static bool can_launch(const CaseRun *run)
{
    return !run->result.error && !run->device->info->compile_only;
}

/* Each further kernel of a case adds one more. */
static void expect_affine(CaseRun *run, unsigned offset, uint64_t threads, const char *where)
{
    for (unsigned k = 0; can_launch(run) && k < run->kernels->len; k++) {
        uint32_t values[JIT_COUNT], expected[JIT_COUNT];
        for (size_t i = 0; i < JIT_COUNT; i++) {
            values[i] = (uint32_t)random_bits(&run->random);
            expected[i] = values[i] * 3 + (offset ? offset : JIT_OFFSET) + k;
        }
        g_autoptr(Buffer) input = run_input(run, "values", DTYPE_U32, JIT_COUNT, values);
        g_autoptr(Buffer) output = run_output(run, "results", DTYPE_U32, JIT_COUNT, expected);
        run_launch(
            run, k, threads,
            (Argument[]){ buffer_argument(input), buffer_argument(output), { .bits = JIT_COUNT } });
        run_expect(run, output, expected, where);
    }
}

void jit_run(const JitCase *test, CaseRun *run)
{
    expect_affine(run, test->offset, JIT_COUNT, "the results");
}

void jit_run_striding(const JitCase *test, CaseRun *run)
{
    const Kernel *kernel = run->kernels->pdata[0];
    expect_affine(run, test->offset, (uint64_t)JIT_STRIDING_GROUPS * kernel->group_size,
                  "the results");
}

/* A program that a case builds for itself. While it lasts, it is the one that the trial runs. */
typedef struct {
    CaseRun *run;
    Program *program; /* NULL where there is a refusal */
    GError *refusal;
    Program *earlier_program;
    const GPtrArray *earlier_kernels;
} BuildAttempt;

/* Takes the kernel. */
static BuildAttempt attempt_build(CaseRun *run, Kernel *kernel)
{
    g_autoptr(GPtrArray) kernels = g_ptr_array_new_with_free_func((GDestroyNotify)kernel_free);
    g_ptr_array_add(kernels, kernel);
    BuildAttempt attempt = { run, .earlier_program = run->program,
                             .earlier_kernels = run->kernels };
    attempt.program = device_build(run->device, kernels, false, &attempt.refusal);
    if (attempt.program) {
        run->program = attempt.program;
        run->kernels = kernels;
    }
    run->on_progress();
    return attempt;
}

static void attempt_clear(BuildAttempt *attempt)
{
    attempt->run->program = attempt->earlier_program;
    attempt->run->kernels = attempt->earlier_kernels;
    g_clear_pointer(&attempt->program, program_free);
    g_clear_error(&attempt->refusal);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BuildAttempt, attempt_clear)

/* Makes a refusal the case's error. */
static bool must_have_built(BuildAttempt *attempt)
{
    GError **error = &attempt->run->result.error;
    if (attempt->refusal && !*error)
        *error = g_steal_pointer(&attempt->refusal);
    return !*error;
}

static bool compiler_refused(const BuildAttempt *attempt)
{
    return g_error_matches(attempt->refusal, BACKEND_ERROR, BACKEND_ERROR_BUILD);
}

/* About a refusal. `logged` is as in MismatchSite. */
static void expect_that(CaseRun *run, bool holds, const char *what, const char *got,
                        const char *expected, const char *logged)
{
    run->result.checked++;
    Mismatch *mismatch = holds ? NULL : case_result_forbid(&run->result);
    if (mismatch) {
        mismatch->what = g_strdup(what);
        mismatch->got = g_strdup(got);
        mismatch->exact = g_strdup(expected);
    }
    run_show(run, mismatch, &(MismatchSite){ .logged = logged });
}

static void run_reloaded(const JitCase *test, CaseRun *run, bool as_ptx)
{
    expect_affine(run, test->offset, JIT_COUNT, "the results from the source");
    if (!can_launch(run))
        return;
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    test->kernels(test, run->device->info, kernels);
    g_auto(BuildAttempt) attempt = attempt_build(run, kernels->pdata[0]);
    if (must_have_built(&attempt) && program_reload(attempt.program, as_ptx, &run->result.error))
        expect_affine(run, test->offset, JIT_COUNT, "the results from the saved binary");
}

void jit_run_reloaded(const JitCase *test, CaseRun *run)
{
    run_reloaded(test, run, false);
}

void jit_run_from_ptx(const JitCase *test, CaseRun *run)
{
    run_reloaded(test, run, true);
}

static void run_with_folder(const JitCase *test, CaseRun *run, const char *folder)
{
    /* OpenCL takes its options as one line. */
    bool is_quoted = run->device->info->frontend == FRONTEND_OPENCL && strchr(folder, ' ');
    g_autofree char *option = g_strdup_printf(is_quoted ? "-I\"%s\"" : "-I%s", folder);
    g_auto(BuildAttempt) attempt =
        attempt_build(run, jit_native(&(JitCase){ .preface = test->preface }, run->device->info,
                                      "affine", option));
    if (must_have_built(&attempt))
        jit_run(test, run);
}

void jit_run_included(const JitCase *test, CaseRun *run)
{
    GError **error = &run->result.error;
    g_autofree char *folder = g_dir_make_tmp("gpuconform-XXXXXX", error);
    if (!folder)
        return;
    g_autofree char *path = g_build_filename(folder, "offset.h", NULL);
    if (g_file_set_contents(path, test->header, -1, error))
        run_with_folder(test, run, folder);
    g_remove(path);
    g_rmdir(folder);
}

/* Both what was built before, and something that the compiler has not seen. */
static void expect_still_working(CaseRun *run)
{
    expect_affine(run, 0, JIT_COUNT, "an earlier kernel's results after the refusal");
    const JitCase fresh = { .preface = "#define OFFSET 11\n", .offset = 11 };
    g_auto(BuildAttempt) attempt =
        attempt_build(run, jit_native(&fresh, run->device->info, "affine", NULL));
    if (must_have_built(&attempt))
        expect_affine(run, fresh.offset, JIT_COUNT, "a new kernel's results after the refusal");
}

/* Returns whether it was refused. `what` ends "the build of ...". */
static bool expect_refusal(const JitCase *test, BuildAttempt *attempt, const char *what)
{
    CaseRun *run = attempt->run;
    bool refused = compiler_refused(attempt);
    if (!refused && !must_have_built(attempt))
        return false;
    g_autofree char *build = g_strconcat("the build of ", what, NULL);
    if (!refused && (test->unpromised & FRONTEND_BIT(run->device->info->frontend)))
        run_lacks(run, "not promised", "%s was accepted, which the API allows", build);
    else
        expect_that(run, refused, build, "accepted", "refused", NULL);
    return refused;
}

static void expect_log(const JitCase *test, const BuildAttempt *attempt)
{
    g_autofree char *log = g_strstrip(g_strdup(strchr(attempt->refusal->message, '\n')));
    g_autofree char *expected = test->logged ? g_strdup_printf("one that holds '%s'", test->logged)
                                             : g_strdup("one that says why");
    expect_that(attempt->run, *log && (!test->logged || strstr(log, test->logged)),
                "the log of the refusal", *log ? log : "(empty)", expected,
                test->logged ? test->logged : "");
}

void jit_refuse_program(const JitCase *test, CaseRun *run)
{
    g_auto(BuildAttempt) attempt =
        attempt_build(run, jit_native(test, run->device->info, "affine", NULL));
    if (!expect_refusal(test, &attempt, "a wrong program"))
        return;
    expect_log(test, &attempt);
    expect_still_working(run);
}

void jit_refuse_entry(const JitCase *test, CaseRun *run)
{
    g_auto(BuildAttempt) attempt =
        attempt_build(run, jit_native(test, run->device->info, "absent", NULL));
    bool refused = attempt.refusal && strstr(attempt.refusal->message, "'absent'");
    if (!refused && !must_have_built(&attempt))
        return;
    expect_that(run, refused, "a kernel that the program lacks", "found", "not found", NULL);
    if (refused)
        expect_still_working(run);
}

void jit_refuse_option(const JitCase *test, CaseRun *run)
{
    const DeviceInfo *info = run->device->info;
    g_auto(BuildAttempt) attempt = attempt_build(run, jit_native(test, info, "affine", NULL));
    g_autofree char *what = g_strconcat("a kernel with ", test->options[info->frontend], NULL);
    if (expect_refusal(test, &attempt, what))
        expect_still_working(run);
}

/* A refusal shows nothing unless a kernel with no such fault builds under the same options. */
static bool builds_when_clean(const JitCase *test, CaseRun *run)
{
    const DeviceInfo *info = run->device->info;
    JitCase clean = *test;
    clean.preface = NULL;
    g_auto(BuildAttempt) attempt = attempt_build(run, jit_native(&clean, info, "affine", NULL));
    if (compiler_refused(&attempt) && (test->unpromised & FRONTEND_BIT(info->frontend)))
        run_lacks(run, "not promised", "with %s, even a clean kernel is refused: %s",
                  test->options[info->frontend], attempt.refusal->message);
    return must_have_built(&attempt);
}

void jit_refuse_warning(const JitCase *test, CaseRun *run)
{
    const DeviceInfo *info = run->device->info;
    if (!builds_when_clean(test, run))
        return;
    g_auto(BuildAttempt) attempt = attempt_build(run, jit_native(test, info, "affine", NULL));
    g_autofree char *what =
        g_strconcat("a suspect kernel under ", test->options[info->frontend], NULL);
    if (expect_refusal(test, &attempt, what))
        expect_log(test, &attempt);
}

/* `check` is as in MismatchSite. */
static void expect_lanes(CaseRun *run, unsigned lanes, const char *check)
{
    if (!can_launch(run))
        return;
    unsigned threads = ((const Kernel *)run->kernels->pdata[0])->group_size, count = 2 * threads;
    g_autofree uint32_t *expected = g_new(uint32_t, count);
    for (unsigned i = 0; i < count; i++)
        expected[i] = lanes;
    g_autoptr(Buffer) output = run_output(run, "results", DTYPE_U32, count, expected);
    run_launch(run, 0, threads, (Argument[]){ buffer_argument(output) });
    buffer_set_check(output, check);
    run_expect(run, output, expected, "the subgroup sizes that the threads see");
}

void jit_compare_subgroup(const JitCase *test G_GNUC_UNUSED, CaseRun *run)
{
    const Kernel *kernel = run->kernels->pdata[0];
    expect_lanes(run, program_subgroup_size(run->program, kernel->name, &run->result.error),
                 subgroup_check);
}

/* The backend holds each code object's wavefront size against the options. Asked for a size that
 * its architecture lacks, a compiler may refuse, or keep the one size that there is. */
void jit_compare_wavefront(const JitCase *test, CaseRun *run)
{
    const DeviceInfo *info = run->device->info;
    if (info->wavefronts & test->lanes) {
        expect_lanes(run, test->lanes, NULL);
        return;
    }
    g_auto(BuildAttempt) attempt = attempt_build(run, jit_warp(test, info));
    if (compiler_refused(&attempt) || must_have_built(&attempt))
        expect_lanes(run, info->subgroup_size, NULL);
}
