/* Every backend must say, for every operation, how it is written or that the API has none. */
#include "backends/opencl/builtins.h"
#include "backends/rtc/builtins.h"
#include "backends/vulkan/builtins.h"
#include "tests/unit/unit.h"

static const struct {
    const char *name;
    const BuiltinMapping *tables[2];
} backends[] = {
    { "Vulkan", { vulkan_mappings } },
    { "OpenCL", { opencl_mappings } },
    { "CUDA", { rtc_mappings, nvidia_mappings } },
    { "HIP", { rtc_mappings, amd_mappings } },
};

START_TEST(has_every_operation)
{
    g_autoptr(GString) problems = g_string_new(NULL);
    for (OperationId id = 0; id < OPERATION_COUNT; id++) {
        const Operation *op = &operations[id];
        bool has_pattern = false, is_denied = false;
        for (size_t i = 0; i < G_N_ELEMENTS(backends[_i].tables); i++) {
            for (const BuiltinMapping *row = backends[_i].tables[i]; row && row->ops; row++) {
                has_pattern |=
                    operation_in(op, row->ops) && row->pattern && (row->types & op->types);
                is_denied |= operation_in(op, row->ops) && !row->types;
            }
        }
        if (has_pattern == is_denied)
            g_string_append_printf(problems, "\n    %s for %s",
                                   has_pattern ? "both a pattern and a denial" : "no row",
                                   op->name);
    }
    ck_assert_msg(!problems->len, "%s's table of builtins has:%s", backends[_i].name,
                  problems->str);
}
END_TEST

Suite *unit_mappings(void)
{
    TCase *tests = tcase_create("mappings");
    tcase_add_loop_test(tests, has_every_operation, 0, G_N_ELEMENTS(backends));
    Suite *suite = suite_create("mappings");
    suite_add_tcase(suite, tests);
    return suite;
}
