/* The parts of the suites' library that need no device. */

/* Check has a type of this name too. */
#define Suite CaseSuite
#include "suites/lib/lib.h"
#undef Suite

#include "tests/unit/support.h"

static void ignore_progress(void)
{
}

static CaseRun run;

static void start_run(void)
{
    run = (CaseRun){ .on_progress = ignore_progress };
    case_result_init(&run.result);
}

static void end_run(void)
{
    run_finish(&run);
    case_result_clear(&run.result);
}

START_TEST(a_list_of_shapes_is_run_in_order)
{
    g_autoptr(GString) seen = g_string_new(NULL);
    Shape shape;
    for (const char *list = "7 2x0x3 4x5"; run_next_shape(&run, &list, &shape);) {
        g_autofree char *name = shape_name(&shape);
        g_string_append_printf(seen, "%s=%zu;", name, shape_count(&shape));
    }
    ck_assert_str_eq(seen->str, "7=7;2x0x3=0;4x5=20;");

    int at[2];
    shape_coordinates(&shape, 13, at);
    ck_assert(at[0] == 2 && at[1] == 3);
    ck_assert_uint_eq(shape_index(&shape, at), 13);
}
END_TEST

/* Returns the error's message, or "". With no threads, the arguments are checked and nothing runs.
 */
static const char *launch_error(LaunchArg values, LaunchArg count, LaunchArg extra)
{
    const KernelFile file = { "k",
                              "kernel k(out f32 values[], u16 count) { values[0] = f32(count); }" };
    g_autoptr(GPtrArray) kernels = g_ptr_array_new_with_free_func((GDestroyNotify)kernel_free);
    g_ptr_array_add(kernels, kernel_instantiate(&file, "k", 1, NULL));
    run.kernels = kernels;
    run_launch(&run, 0, 0, count, values, extra);
    g_autoptr(GError) error = g_steal_pointer(&run.result.error);
    return run_text(&run, "%s", error ? error->message : "");
}

START_TEST(a_launch_refuses_arguments_that_do_not_match)
{
    Buffer floats = { .type = DTYPE_F32 }, integers = { .type = DTYPE_I32 };
    LaunchArg values = ARG("values", &floats), spare = pass_optional(ARG("spare", 1));
    ck_assert_str_eq(launch_error(values, ARG("count", 65535), spare), "");
    ck_assert(strstr(launch_error(values, ARG("count", 65536), spare), "'count'"));
    ck_assert(strstr(launch_error(values, ARG("count", -1), spare), "'count'"));
    ck_assert(strstr(launch_error(values, ARG("count", 1.0), spare), "'count'"));
    ck_assert(strstr(launch_error(values, spare, spare), "no argument 'count'"));
    ck_assert(strstr(launch_error(values, ARG("count", 1), ARG("spare", 1)), "'spare'"));
    ck_assert(strstr(launch_error(ARG("values", &integers), ARG("count", 1), spare), "'values'"));
}
END_TEST

START_TEST(the_second_run_tells_an_unwritten_result_from_one_that_equals_the_poison)
{
    /* The results are right, unwritten but equal to the expected value, written and wrong. */
    Array expected = array_wrap(DTYPE_U8, 3, (uint8_t[]){ 9, 9, 1 });
    Array poison = array_wrap(DTYPE_U8, 3, (uint8_t[]){ 9, 9, 9 });
    Array again = array_wrap(DTYPE_U8, 3, (uint8_t[]){ 9, 5, 9 });
    const Results results = { poison, poison, .again = &(Buffer){ .fetched = &again } };
    run_check_results(&run, &results, oracle_exact(&run, &expected, "three"));

    ck_assert_uint_eq(run.result.checked, 3);
    ck_assert_uint_eq(run.result.forbidden, 2);
    ck_assert_uint_eq(run.result.unwritten, 1);
    const Mismatch *first = run.result.worst->pdata[0], *second = run.result.worst->pdata[1];
    ck_assert_str_eq(first->what, "element 1 of three");
    ck_assert_str_eq(first->got, UNWRITTEN_TEXT);
    ck_assert_str_eq(second->got, "9");
}
END_TEST

START_TEST(rounded_sums_are_only_as_long_as_a_dropped_term_is_noticed)
{
    ck_assert(sum_is_decisive(DTYPE_BF16, 6) && !sum_is_decisive(DTYPE_BF16, 11));
    ck_assert(sum_is_decisive(DTYPE_F16, 16) && !sum_is_decisive(DTYPE_F16, 33));
    ck_assert(sum_is_decisive(DTYPE_F64, 1021) && !sum_is_decisive(DTYPE_F64, 1024));
}
END_TEST

Suite *unit_suite_library(void)
{
    TCase *tests;
    Suite *suite = suite_with_case("suite_library", &tests);
    tcase_add_checked_fixture(tests, start_run, end_run);
    tcase_add_test(tests, a_list_of_shapes_is_run_in_order);
    tcase_add_test(tests, a_launch_refuses_arguments_that_do_not_match);
    tcase_add_test(tests, the_second_run_tells_an_unwritten_result_from_one_that_equals_the_poison);
    tcase_add_test(tests, rounded_sums_are_only_as_long_as_a_dropped_term_is_noticed);
    return suite;
}
