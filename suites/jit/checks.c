/* What the jit cases check. On a compile-only device they make every check that needs no launch. */
#include "suites/jit/jit_case.h"

#include <glib/gstdio.h>

/* A reproducer asks its own device for the size. */
static const char subgroup_check[] = {
#include "suites/jit/subgroup.template.inc"
};

static bool can_launch(const CaseRun *run)
{
    return !run->result.error && !run->device->info->compile_only;
}

void jit_check(CaseRun *run, unsigned kernel, uint64_t threads, const Array *values,
               const Oracle *oracle)
{
    Buffer *input = run_input(run, "values", values);
    Buffer *results = run_output_unlike(run, "results", oracle->expected);
    run_launch(run, kernel, threads, ARG("values", input), ARG("results", results),
               ARG("count", values->count));
    run_check(run, results, oracle);
}

/* If a case has several kernels, each has an offset that is one more than the one before. */
static void expect_affine(CaseRun *run, unsigned offset, uint64_t threads, const char *where)
{
    for (unsigned k = 0; can_launch(run) && k < run->kernels->len; k++) {
        Array *values = run_array(run, DTYPE_U32, shape_flat(JIT_COUNT));
        Array *expected = run_array(run, DTYPE_U32, values->shape);
        for (size_t i = 0; i < JIT_COUNT; i++) {
            array_set(values, i, random_bits(&run->random));
            array_set(expected, i, array_get(values, i) * 3 + (offset ? offset : JIT_OFFSET) + k);
        }
        jit_check(run, k, threads, values, oracle_exact(run, expected, where));
        run_end_part(run);
    }
}

void jit_run(const JitCase *test, CaseRun *run)
{
    expect_affine(run, test->offset, JIT_COUNT, "the results");
}

void jit_run_striding(const JitCase *test, CaseRun *run)
{
    const Kernel *kernel = listed_kernel(run, 0);
    expect_affine(run, test->offset, (uint64_t)JIT_STRIDING_GROUPS * kernel->group_size,
                  "the results");
}

static bool compiler_refused(const OwnProgram *own)
{
    return g_error_matches(own->refusal, BACKEND_ERROR, BACKEND_ERROR_BUILD);
}

/* Counts one check of a refusal. `logged` is as in MismatchSite. */
static void expect_that(CaseRun *run, bool holds, const char *what, const char *got,
                        const char *expected, const char *logged)
{
    run_count(run, 1, 0);
    if (!holds)
        run_forbid(run, &(WrongValue){ .site.logged = logged, .got = got, .exact = expected }, "%s",
                   what);
}

static void run_reloaded(const JitCase *test, CaseRun *run, bool as_ptx)
{
    expect_affine(run, test->offset, JIT_COUNT, "the results from the source");
    if (!can_launch(run))
        return;
    g_autoptr(GPtrArray) kernels = g_ptr_array_new();
    test->kernels(test, run->device->info, kernels);
    g_auto(OwnProgram) own = run_build(run, kernels->pdata[0]);
    if (own_program_require(&own) && program_reload(own.program, as_ptx, &run->result.error))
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
    g_auto(OwnProgram) own = run_build(run, jit_native(&(JitCase){ .preface = test->preface },
                                                       run->device->info, "affine", option));
    if (own_program_require(&own))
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

/* After a refusal, both an earlier kernel and one that the compiler has not seen must work. */
static void expect_still_working(CaseRun *run)
{
    expect_affine(run, 0, JIT_COUNT, "an earlier kernel's results after the refusal");
    const JitCase fresh = { .preface = "#define OFFSET 11\n", .offset = 11 };
    g_auto(OwnProgram) own = run_build(run, jit_native(&fresh, run->device->info, "affine", NULL));
    if (own_program_require(&own))
        expect_affine(run, fresh.offset, JIT_COUNT, "a new kernel's results after the refusal");
}

/* Returns whether the program was refused. `what` completes "the build of ...". */
static bool expect_refusal(const JitCase *test, OwnProgram *own, const char *what)
{
    CaseRun *run = own->run;
    bool refused = compiler_refused(own);
    if (!refused && !own_program_require(own))
        return false;
    g_autofree char *build = g_strconcat("the build of ", what, NULL);
    if (!refused && (test->unpromised & FRONTEND_BIT(run->device->info->frontend)))
        run_lacks(run, SKIP_API, "not promised", "%s was accepted, which the API allows", build);
    else
        expect_that(run, refused, build, "accepted", "refused", NULL);
    return refused;
}

static void expect_log(const JitCase *test, const OwnProgram *own)
{
    g_autofree char *log = g_strstrip(g_strdup(strchr(own->refusal->message, '\n')));
    g_autofree char *expected = test->logged ? g_strdup_printf("one that holds '%s'", test->logged)
                                             : g_strdup("one that says why");
    expect_that(own->run, *log && (!test->logged || strstr(log, test->logged)),
                "the log of the refusal", *log ? log : "(empty)", expected,
                test->logged ? test->logged : "");
}

void jit_refuse_program(const JitCase *test, CaseRun *run)
{
    g_auto(OwnProgram) own = run_build(run, jit_native(test, run->device->info, "affine", NULL));
    if (!expect_refusal(test, &own, "a wrong program"))
        return;
    expect_log(test, &own);
    expect_still_working(run);
}

void jit_refuse_entry(const JitCase *test, CaseRun *run)
{
    g_auto(OwnProgram) own = run_build(run, jit_native(test, run->device->info, "absent", NULL));
    bool refused = own.refusal && strstr(own.refusal->message, "'absent'");
    if (!refused && !own_program_require(&own))
        return;
    expect_that(run, refused, "a kernel that the program lacks", "found", "not found", NULL);
    if (refused)
        expect_still_working(run);
}

void jit_refuse_option(const JitCase *test, CaseRun *run)
{
    const DeviceInfo *info = run->device->info;
    g_auto(OwnProgram) own = run_build(run, jit_native(test, info, "affine", NULL));
    g_autofree char *what = g_strconcat("a kernel with ", test->options[info->frontend], NULL);
    if (expect_refusal(test, &own, what))
        expect_still_working(run);
}

/* A refusal proves nothing unless a kernel that deserves no warning builds with the same options.
 */
static bool builds_when_clean(const JitCase *test, CaseRun *run)
{
    const DeviceInfo *info = run->device->info;
    JitCase clean = *test;
    clean.preface = NULL;
    g_auto(OwnProgram) own = run_build(run, jit_native(&clean, info, "affine", NULL));
    if (compiler_refused(&own) && (test->unpromised & FRONTEND_BIT(info->frontend)))
        run_lacks(run, SKIP_API, "not promised", "with %s, even a clean kernel is refused: %s",
                  test->options[info->frontend], own.refusal->message);
    return own_program_require(&own);
}

void jit_refuse_warning(const JitCase *test, CaseRun *run)
{
    const DeviceInfo *info = run->device->info;
    if (!builds_when_clean(test, run))
        return;
    g_auto(OwnProgram) own = run_build(run, jit_native(test, info, "affine", NULL));
    g_autofree char *what =
        g_strconcat("a suspect kernel under ", test->options[info->frontend], NULL);
    if (expect_refusal(test, &own, what))
        expect_log(test, &own);
}

/* `check` is as in MismatchSite. */
static void expect_lanes(CaseRun *run, unsigned lanes, const char *check)
{
    if (!can_launch(run))
        return;
    unsigned threads = listed_kernel(run, 0)->group_size;
    Array *expected = run_array(run, DTYPE_U32, SHAPE(threads, 2));
    array_fill(expected, lanes);
    Buffer *results = run_output_unlike(run, "results", expected);
    run_launch(run, 0, threads, ARG("results", results));
    Oracle *oracle = oracle_exact(run, expected, "the subgroup sizes that the threads see");
    oracle->repro_check = check;
    run_check(run, results, oracle);
    run_end_part(run);
}

void jit_compare_subgroup(const JitCase *test G_GNUC_UNUSED, CaseRun *run)
{
    const Kernel *kernel = listed_kernel(run, 0);
    expect_lanes(run, program_subgroup_size(run->program, kernel->name, &run->result.error),
                 subgroup_check);
}

/* The backend checks each code object's wavefront size against the options. If the architecture
 * lacks the size that is asked for, the compiler may refuse, or keep the one size that there is. */
void jit_compare_wavefront(const JitCase *test, CaseRun *run)
{
    const DeviceInfo *info = run->device->info;
    if (info->wavefronts & test->lanes) {
        expect_lanes(run, test->lanes, NULL);
        return;
    }
    g_auto(OwnProgram) own = run_build(run, jit_warp(test, info));
    if (compiler_refused(&own) || own_program_require(&own))
        expect_lanes(run, info->subgroup_size, NULL);
}
