/* Takes the input as an Amber script, and goes on to make its kernels and buffers. */
#include "suites/user/amber/amber.h"

#include "suites/user/instance.h"
#include "suites/user/probe.h"
#include "tests/fuzz/fuzz.h"

enum { MAX_BYTES = 1 << 16 };

static void exercise(const UserCase *test)
{
    for (unsigned i = 0; i < test->steps->len; i++)
        kernel_free(user_kernel_instantiate(test, test->steps->pdata[i], &(DeviceInfo){ 0 }));
    for (unsigned i = 0; i < test->probes->len; i++) {
        const ArrayProbe *probe = &g_array_index(test->probes, ArrayProbe, i);
        size_t bytes = argument_bytes(argument_at(test->arguments, probe->array));
        g_assert(probe->after <= test->sequence->len && probe->offset < bytes);
        if (!probe->values)
            g_assert(bytes == argument_bytes(argument_at(test->arguments, probe->other)));
        if (probe->kind == PROBE_WRITE)
            g_assert(probe->offset + g_bytes_get_size(probe->values) <= bytes);
    }
    for (unsigned i = 0; i < test->arguments->len; i++) {
        if (argument_bytes(argument_at(test->arguments, i)) > MAX_BYTES)
            return;
    }
    g_ptr_array_unref(generate_sources(test, 1));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *text = g_strndup((const char *)data, size);
    /* This keeps the files that an input names within the test's own folder. */
    if (g_regex_match_simple("FILE(.|\\\\\\s*\\n)*(/|\\\\[ \\t]*\\S|\\S\\\\)", text, G_REGEX_RAW,
                             0))
        return 0;
    g_auto(CaseReader) reader = reader_new();
    reader.path = "fuzzed.amber";
    reader.held_bytes = CASE_MAX_TOTAL_BYTES - MAX_BYTES;
    g_autoptr(GPtrArray) cases = g_ptr_array_new_with_free_func((GDestroyNotify)user_case_free);
    bool is_read = read_amber_file(&reader, text, "fuzzed", cases);
    g_assert(is_read == !reader.error && cases->len == is_read);
    if (is_read && !((const UserCase *)cases->pdata[0])->lack)
        exercise(cases->pdata[0]);
    return 0;
}
