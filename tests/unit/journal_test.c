/* Journal records: what reading and writing keeps, and how older journals are read. */
#include "reports/journal/journal.h"
#include "reports/journal/ranges.h"
#include "reports/journal/skip_cause.h"
#include "reports/journal/writer.h"
#include "tests/unit/unit.h"

#include <glib/gstdio.h>

/* The tests write JSON with single quotes. */
static json_t *parse(const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    json_t *json = json_loads(quoted, 0, NULL);
    ck_assert_msg(json, "not JSON: %s", text);
    return json;
}

static const struct {
    const RecordType *type;
    const char *text;
} unchanged[] = {
    { &case_record_type, "{}" },
    { &case_record_type, "{'status':'error','reason':'','checked':0,'emulated':false,'worst':[]}" },
    { &case_record_type,
      "{'status':'fail','max_ulp':0.0,'range':'0x0:0xffffffff','expected':'pass',"
      "'attempts':[{'status':'pass'}],'binades':{'exponent':0,'bound':null}}" },
    /* A later version may add keys at any depth, words, or other types of value. */
    { &case_record_type, "{'later':[1],'worst':[{'what':'x','later':{}}],'baseline':{'later':2}}" },
    { &case_record_type, "{'status':'later','skip_cause':'later','checked':'many','range':'all'}" },
    { &run_error_type, "{'name':'close x','status':'crash','built':{'before':0},'later':null}" },
    { &run_header_type, "{'record':'run','format':1}" },
    { &run_header_type, "{'options':{'no-batch':false,'include':[],'later':1}}" },
    { &device_record_type, "{'id':'a-b','index':0,'lacks':{},'run':{'seed':'1','later':1}}" },
};

START_TEST(a_record_is_written_as_it_was_read)
{
    g_autoptr(json_t) before = parse(unchanged[_i].text);
    void *record = record_from_json(unchanged[_i].type, before), *copy = record_copy(record);
    g_autoptr(json_t) after = record_to_json(copy);
    g_autofree char *text = json_dumps(after, JSON_COMPACT);
    record_free(record);
    record_free(copy);
    ck_assert_msg(json_equal(before, after), "it became %s", text);
}
END_TEST

START_TEST(an_unknown_or_missing_status_is_an_error)
{
    g_autoptr(json_t) json = parse(_i ? "{'status':'later'}" : "{}");
    g_autoptr(CaseRecord) record = record_from_json(&case_record_type, json);
    ck_assert_int_eq(record->status, STATUS_ERROR);
    ck_assert_int_eq(record->expected, STATUS_NONE);
}
END_TEST

START_TEST(a_cleared_field_is_left_out_and_a_changed_status_is_not)
{
    g_autoptr(json_t) json = parse("{'status':'pass','kernel':'x','part':'0x0:0x1'}");
    g_autoptr(CaseRecord) record = record_from_json(&case_record_type, json);
    record->status = STATUS_ERROR;
    record->part.is_set = false;
    field_set(&record->kernel, NULL);
    g_autoptr(json_t) written = record_to_json(record), expected = parse("{'status':'error'}");
    ck_assert(json_equal(written, expected));
}
END_TEST

START_TEST(a_known_failure_with_ten_digits_stays_known_in_the_journal)
{
    g_autoptr(CaseRecord) record = case_record_new(STATUS_FAIL, NULL);
    record->forbidden = record->checked = 4278190082;
    record->expected = STATUS_FAIL;
    record->baseline = failure_figures(record);
    g_autofree char *line = record_line(RECORD_CASE, record);
    g_autoptr(json_t) json = parse(line);
    g_autoptr(CaseRecord) read = record_from_json(&case_record_type, json);
    ck_assert_int_eq(baseline_verdict(read), BASELINE_KNOWN_FAILURE);
    read->forbidden++;
    ck_assert_int_eq(baseline_verdict(read), BASELINE_WORSE);
}
END_TEST

/* The first of two ranges has errors in binades 0 and 1, and the second in 3 and 4. */
static const struct {
    const char *first, *second, *joined;
} bounds[] = {
    { "3", "3", "3" },
    { "3", "4", "[3,3,null,4,4]" },
    { "3", "[4,5]", "[3,3,null,4,5]" },
    { "[2,3]", "4", "[2,3,null,4,4]" },
    { "[2,3]", "null", "[2,3,null,null,null]" },
};

static CaseRecord *range_with_bound(int exponent, const char *bound)
{
    g_autofree char *text = g_strdup_printf(
        "{'status':'pass','binades':{'exponent':%d,'width':1,'ulp':[1,1],'bound':%s}}", exponent,
        bound);
    g_autoptr(json_t) json = parse(text);
    return record_from_json(&case_record_type, json);
}

START_TEST(each_binade_keeps_its_bound_when_ranges_are_joined)
{
    g_autoptr(CaseRecord) whole = range_with_bound(0, bounds[_i].first);
    g_autoptr(CaseRecord) next = range_with_bound(3, bounds[_i].second);
    ranges_join(whole, next);
    g_autofree char *joined = json_dumps(whole->binades->bound, JSON_COMPACT | JSON_ENCODE_ANY);
    ck_assert_str_eq(joined, bounds[_i].joined);
}
END_TEST

START_TEST(every_skip_cause_survives_the_journal)
{
    ck_assert_ptr_nonnull(skip_cause_names[_i]);
    g_autoptr(CaseRecord) record =
        case_record_new_skip(_i % SKIP_KIND_COUNT, _i, "subject", "v3: a misleading reason");
    g_autoptr(CaseRecord) read = record_copy(record);
    g_autoptr(Journal) journal = journal_new();
    CaseSummary summary = journal_summarize(journal, read);
    ck_assert_int_eq(summary.skip_kind, _i % SKIP_KIND_COUNT);
    ck_assert_int_eq(summary.skip_cause, _i);
    ck_assert_str_eq(summary.skip_subject, "subject");
}
END_TEST

static const struct {
    const char *reason;
    SkipCause cause;
    const char *subject;
    SkipKind kind;
} old_skips[] = {
    { "f16: cl_khr_fp16 is not supported", SKIP_TYPE, "f16", SKIP_DEVICE },
    { "static-assert: it would test the GLSL compiler", SKIP_FEATURE, "static-assert", SKIP_API },
    { "erf: SPIR-V has no such instruction for f32", SKIP_OPERATION, "f32", SKIP_API },
    { "hadd: CUDA has no such function for u8", SKIP_OPERATION, "u8", SKIP_API },
    { "max: GLSL has no name for this limit", SKIP_LIMIT_NAME, "", SKIP_API },
    { "v8: GLSL's vectors have up to 4 lanes", SKIP_LANES, "8", SKIP_API },
    { "language: the kernel is in CUDA C++", SKIP_LANGUAGE, "", SKIP_API },
    { "conversion: there is none", SKIP_CONVERSION, "", SKIP_API },
    { "sat: there is none", SKIP_SATURATION, "", SKIP_API },
    { "rounding mode: there is none", SKIP_ROUNDING, "", SKIP_API },
    { "65536 bytes of work-group memory: the device has 32768", SKIP_ROOM, "work-group memory",
      SKIP_DEVICE },
    { "40 buffers: the device binds 32", SKIP_BUFFER_COUNT, "", SKIP_DEVICE },
    { "a buffer of 4294967296 bytes: too large", SKIP_BUFFER_SIZE, "", SKIP_DEVICE },
    { "groups of 2048: the device allows 1024", SKIP_GROUP_SIZE, "", SKIP_DEVICE },
    { "skips file: has no name for the limit", SKIP_LISTED, "", SKIP_REQUESTED },
    { "the contract promises nothing for any input", SKIP_OTHER, "", SKIP_API },
    { "", SKIP_OTHER, "", SKIP_DEVICE },
    { "bf16: the device has VK_KHR_shader_bfloat16, which gpuconform does not use", SKIP_TYPE,
      "bf16", SKIP_HARNESS },
    { "bf16: OpenCL has no such type", SKIP_TYPE, "bf16", SKIP_API },
    { "fmax: SPIR-V for Vulkan has no such instruction for f32", SKIP_OPERATION, "f32",
      SKIP_HARNESS },
    { "conversion: from f16 to i8 needs CUDA 12.2", SKIP_CONVERSION, "", SKIP_DEVICE },
    { "f64: turned off with --without", SKIP_TYPE, "f64", SKIP_REQUESTED },
};

START_TEST(the_reader_derives_the_cause_of_an_old_skip)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
    g_autofree char *text =
        g_strdup_printf("{\"record\":\"run\",\"format\":1}\n{\"record\":\"device\",\"id\":\"a\"}\n"
                        "{\"record\":\"case\",\"device\":\"a\",\"case\":\"b\",\"status\":\"skip\","
                        "\"reason\":\"%s\"}\n",
                        old_skips[_i].reason);
    ck_assert(g_file_set_contents(path, text, -1, NULL));
    g_autoptr(Journal) journal = journal_read(path, NULL);
    g_remove(path);
    ck_assert_ptr_nonnull(journal);
    ck_assert_int_eq(journal_result(journal, 0)->skip_cause, old_skips[_i].cause);
    ck_assert_str_eq(journal_result(journal, 0)->skip_subject, old_skips[_i].subject);
    ck_assert_int_eq(journal_result(journal, 0)->skip_kind, old_skips[_i].kind);
}
END_TEST

Suite *unit_journal(void)
{
    TCase *tests = tcase_create("journal");
    tcase_add_loop_test(tests, a_record_is_written_as_it_was_read, 0, G_N_ELEMENTS(unchanged));
    tcase_add_loop_test(tests, an_unknown_or_missing_status_is_an_error, 0, 2);
    tcase_add_test(tests, a_cleared_field_is_left_out_and_a_changed_status_is_not);
    tcase_add_test(tests, a_known_failure_with_ten_digits_stays_known_in_the_journal);
    tcase_add_loop_test(tests, each_binade_keeps_its_bound_when_ranges_are_joined, 0,
                        G_N_ELEMENTS(bounds));
    tcase_add_loop_test(tests, every_skip_cause_survives_the_journal, 0, SKIP_CAUSE_COUNT);
    tcase_add_loop_test(tests, the_reader_derives_the_cause_of_an_old_skip, 0,
                        G_N_ELEMENTS(old_skips));
    Suite *suite = suite_create("journal");
    suite_add_tcase(suite, tests);
    return suite;
}
