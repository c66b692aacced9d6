#include "suites/user/piglit/piglit.h"

#include "suites/user/case_name.h"
#include "suites/user/piglit/parameters.h"
#include "suites/user/piglit/program.h"

/* What [config] says for every test, unless the test says otherwise. */
typedef struct {
    const char *entry;
    uint64_t dimensions;
    uint64_t global[3], local[3], offset[3];
    bool has_any_group;
    bool must_differ;
} TestLaunch;

typedef struct {
    CaseReader *reader;
    const char *name;
    GHashTable *names;
    PiglitProgram program;
    GPtrArray *cases;
} PiglitReader;

static bool is_null(const PiglitSetting *setting)
{
    return g_ascii_strcasecmp(setting->value, "NULL") == 0;
}

static bool read_sizes(CaseReader *reader, const PiglitSetting *setting, uint64_t sizes[3])
{
    g_auto(GStrv) words = piglit_words(setting->value);
    if (g_strv_length(words) != 3)
        return refuse(reader, setting->line, "'%s' takes three numbers", setting->key);
    for (int axis = 0; axis < 3; axis++)
        piglit_read_count(reader, setting->line, words[axis], setting->key, 0, UINT64_MAX,
                          &sizes[axis]);
    return !reader->error;
}

static bool read_test_launch(CaseReader *reader, const PiglitSection *section, TestLaunch *launch)
{
    const PiglitSetting *entry = piglit_setting(section, "kernel_name");
    const PiglitSetting *dimensions = piglit_setting(section, "dimensions");
    const PiglitSetting *global = piglit_setting(section, "global_size");
    const PiglitSetting *local = piglit_setting(section, "local_size");
    const PiglitSetting *offset = piglit_setting(section, "global_offset");
    if (entry)
        launch->entry = is_null(entry) ? NULL : entry->value;
    if (local)
        launch->has_any_group = is_null(local);
    if (offset)
        memset(launch->offset, 0, sizeof launch->offset);
    return (!dimensions || piglit_read_count(reader, dimensions->line, dimensions->value,
                                             dimensions->key, 1, 3, &launch->dimensions)) &&
           (!global || read_sizes(reader, global, launch->global)) &&
           (!local || is_null(local) || read_sizes(reader, local, launch->local)) &&
           (!offset || is_null(offset) || read_sizes(reader, offset, launch->offset)) &&
           piglit_read_switch(reader, section, "expect_test_fail", &launch->must_differ);
}

static bool size_grid(CaseReader *reader, const TestLaunch *launch, UserCase *test, Native *native)
{
    for (unsigned axis = 0; axis < launch->dimensions; axis++) {
        uint64_t global = launch->global[axis];
        uint64_t local = launch->has_any_group ? 1 : launch->local[axis];
        if (!global || !local)
            return refuse(reader, test->line, "'%s' is 0 in dimension %u of %u",
                          global ? "local_size" : "global_size", axis + 1, native->dimensions);
        if (MAX(MAX(global, local), launch->offset[axis]) > INT32_MAX)
            user_case_skip(test, test->line, "work sizes and offsets from 2^31 on");
        /* A group that no device allows is left to be skipped for that reason. */
        if (global % local && local <= UINT16_MAX)
            user_case_skip(test, test->line, "non-uniform work-groups");
        native->group[axis] = launch->has_any_group ? 0 : (uint32_t)local;
        native->grid[axis] = (uint32_t)(global / local);
    }
    return true;
}

static UserCase *add_case(PiglitReader *file, unsigned line, const char *title)
{
    UserCase *test = user_case_new(case_name_take(file->names, file->name, title),
                                   file->reader->path, line, DTYPE_I32);
    test->batch = g_strconcat(file->name, ".piglit", NULL);
    test->goal = GOAL_COMPLETION;
    g_ptr_array_add(file->cases, test);
    return test;
}

static bool read_test(PiglitReader *file, const PiglitSection *section, TestLaunch launch)
{
    CaseReader *reader = file->reader;
    if (file->program.must_not_build)
        return refuse(reader, section->line, "a file with 'expect_build_fail' has no [test]");
    if (!read_test_launch(reader, section, &launch))
        return false;
    if (!launch.entry)
        return refuse(reader, section->line, "the test has no 'kernel_name'");
    const PiglitSetting *title = piglit_setting(section, "name");
    UserCase *test = add_case(file, section->line, title ? title->value : launch.entry);
    Native native = { .entry = launch.entry, .dimensions = (unsigned)launch.dimensions };
    if (!reader_hold(reader, section->line, file->program.bytes) ||
        !size_grid(reader, &launch, test, &native))
        return false;
    UserKernel *kernel = piglit_program_add_step(&file->program, native, test);
    kernel->setup->has_any_group = launch.has_any_group;
    for (unsigned axis = 0; axis < launch.dimensions; axis++)
        kernel->setup->first_thread[axis] = (uint32_t)launch.offset[axis];
    if (!piglit_read_parameters(reader, section, test, kernel))
        return false;
    for (unsigned i = 0; i < test->arguments->len; i++) {
        CaseArgument *argument = test->arguments->pdata[i];
        if (argument->role == ROLE_OUTPUT) {
            argument->must_differ = launch.must_differ;
            test->goal = GOAL_VALUES;
        }
    }
    return true;
}

static void add_build(PiglitReader *file, unsigned line)
{
    UserCase *test = add_case(file, line, "build");
    piglit_program_add_step(&file->program, (Native){ 0 }, test);
    g_ptr_array_set_size(test->sequence, 0);
    if (file->program.must_not_build)
        test->goal = GOAL_REFUSAL;
}

static bool read_tests(CaseReader *reader, const PiglitFile *parsed, const char *name,
                       GPtrArray *cases)
{
    g_autoptr(GHashTable) names = case_names_new();
    PiglitReader file = { reader, name, names, .cases = cases };
    const PiglitSection *sections = &g_array_index(parsed->sections, PiglitSection, 0);
    /* piglit's documentation gives NULL as the usual local size, but its groups have one thread. */
    TestLaunch usual = { NULL, 1, { 1, 1, 1 }, { 1, 1, 1 } };
    if (piglit_read_program(reader, parsed, &file.program) &&
        read_test_launch(reader, sections, &usual) && parsed->sections->len == 1)
        add_build(&file, sections->line);
    for (unsigned i = 1; i < parsed->sections->len && !reader->error; i++)
        read_test(&file, &sections[i], usual);
    piglit_program_clear(&file.program);
    return !reader->error;
}

bool read_piglit_source(CaseReader *reader, const char *text, const char *name, GPtrArray *cases)
{
    g_auto(PiglitFile) file = { 0 };
    return piglit_parse_source(reader, text, &file) && read_tests(reader, &file, name, cases);
}

bool read_piglit_test(CaseReader *reader, const char *text, const char *name, GPtrArray *cases)
{
    g_auto(PiglitFile) file = { 0 };
    return piglit_parse_program_test(reader, text, &file) && read_tests(reader, &file, name, cases);
}
