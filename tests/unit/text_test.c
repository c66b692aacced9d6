/* Text from drivers: cleaned for reports, and turned into device ids. */
#include "base/text.h"
#include "harness/runner/device_id.h"
#include "tests/unit/unit.h"

static const struct {
    const char *bytes, *clean;
} texts[] = {
    { "plain\ttext\n\xc3\xa9\xf0\x9f\x99\x82", "plain\ttext\n\xc3\xa9\xf0\x9f\x99\x82" },
    { "\x01\r\x1b[0m\x7f", "\\x01\\x0d\\x1b[0m\\x7f" },
    { "\xc2\x9b", "\\xc2\\x9b" },                     /* a terminal's one-character escape */
    { "\xed\xa0\x80", "\\xed\\xa0\\x80" },            /* a surrogate */
    { "\xef\xbf\xbe", "\\xef\\xbf\\xbe" },            /* not a character, so not XML */
    { "\xc0\x80 \xe2\x82", "\\xc0\\x80 \\xe2\\x82" }, /* overlong, and cut short */
};

START_TEST(harmful_bytes_are_spelled_out)
{
    g_autofree char *clean = text_clean(texts[_i].bytes, -1);
    ck_assert_str_eq(clean, texts[_i].clean);
}
END_TEST

START_TEST(a_nul_does_not_end_a_log)
{
    g_autofree char *clean = text_clean("a\0b", 3);
    ck_assert_str_eq(clean, "a\\x00b");
}
END_TEST

START_TEST(long_text_keeps_both_ends_and_whole_characters)
{
    g_autoptr(GString) text = g_string_new(&"...first"[_i]);
    while (text->len < (size_t)5 * TEXT_LIMIT)
        g_string_append(text, "\xe2\x82\xac");
    g_string_append(text, "last");
    g_autofree char *clean = text_clean(text->str, -1);
    g_autofree char *again = text_clean(clean, -1);
    ck_assert_uint_le(strlen(clean), TEXT_LIMIT);
    ck_assert(g_utf8_validate(clean, -1, NULL));
    ck_assert(strstr(clean, "first") && strstr(clean, "left out") &&
              g_str_has_suffix(clean, "last"));
    ck_assert(strcmp(again, clean) == 0);
}
END_TEST

static const struct {
    const char *backend, *family, *id;
} ids[] = {
    { "vulkan", "NVIDIA NVIDIA H100 80GB HBM3", "vulkan-nvidia-h100-80gb-hbm3" },
    { "vulkan", "radv AMD Radeon RX 6800 (RADV NAVI21)", "vulkan-radv-amd-radeon-rx-6800" },
    { "opencl", "intel Intel(R) Arc(TM) A770 Graphics", "opencl-intel-arc-a770-graphics" },
    { "opencl", "Clover AMD RX (polaris, (LLVM 15), DRM 3.49)", "opencl-clover-amd-rx" },
    { "opencl", "../\xff", "opencl-device" },
};

START_TEST(ids_hold_no_versions_or_odd_bytes)
{
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *first = device_id_new(taken, ids[_i].backend, ids[_i].family, NULL);
    g_autofree char *second = device_id_new(taken, ids[_i].backend, ids[_i].family, NULL);
    ck_assert_str_eq(first, ids[_i].id);
    ck_assert_str_eq(second + strlen(first), "-2");
}
END_TEST

Suite *unit_text(void)
{
    TCase *tests = tcase_create("text");
    tcase_add_loop_test(tests, harmful_bytes_are_spelled_out, 0, G_N_ELEMENTS(texts));
    tcase_add_test(tests, a_nul_does_not_end_a_log);
    tcase_add_loop_test(tests, long_text_keeps_both_ends_and_whole_characters, 0, 3);
    tcase_add_loop_test(tests, ids_hold_no_versions_or_odd_bytes, 0, G_N_ELEMENTS(ids));
    Suite *suite = suite_create("text");
    suite_add_tcase(suite, tests);
    return suite;
}
