/* Integer operators and expressions, by each way that an operand can reach them. */
#include "suites/integer/single.h"
#include "suites/integer/subjects.h"

enum { QUICK_SETS = 1, FULL_SETS = 4 };

typedef enum { SUBJECT_OPERATION, SUBJECT_IDIOMS, SUBJECT_EXPRESSIONS } Subject;

typedef struct {
    Subject subject;
    Dtype type;
    Source source;
    bool unoptimized;
    const Operation *operation;
    unsigned set; /* of expressions */
} IntegerCase;

static const char *const source_names[] = { "loads", "arguments", "literals", "specialized" };

/* The operators for which compilers pick other instructions once an operand is known. */
static const char *const rewritten[] = {
    "mul", "div", "rem", "shl", "shr", "rotate", "bitfield_extract", NULL,
};

static char *name_of(const IntegerCase *test)
{
    const char *type = dtypes[test->type].name;
    GString *name = g_string_new(NULL);
    if (test->subject == SUBJECT_IDIOMS)
        g_string_printf(name, "idioms.%s", type);
    else if (test->subject == SUBJECT_EXPRESSIONS)
        g_string_printf(name, "expressions.%s.set%u", type, test->set);
    else if (test->operation->variant)
        g_string_printf(name, "%s.%s.%s", test->operation->op->name, type,
                        test->operation->variant);
    else
        g_string_printf(name, "%s.%s", test->operation->op->name, type);
    g_string_append_printf(name, ".%s%s", source_names[test->source],
                           test->unoptimized ? ".unoptimized" : "");
    return g_string_free(name, false);
}

static bool is_quick(const IntegerCase *test)
{
    bool is_sample = dtype_in(test->type, DTYPE_BIT(DTYPE_I8) | DTYPE_BIT(DTYPE_I32) |
                                              DTYPE_BIT(DTYPE_U32) | DTYPE_BIT(DTYPE_U64));
    if (test->subject != SUBJECT_OPERATION)
        return test->set < QUICK_SETS && (is_sample || !test->unoptimized);
    if (test->source == SOURCE_LOAD && !test->unoptimized)
        return true;
    return is_sample && g_strv_contains(rewritten, test->operation->op->name) &&
           (test->source == SOURCE_LOAD || !test->unoptimized);
}

static void add_case(CaseList *list, IntegerCase test)
{
    /* Only Vulkan specialises, and it has no switch for the optimiser. */
    bool has_switch = test.source == SOURCE_LOAD || test.source == SOURCE_LITERAL;
    for (int off = 0; off <= has_switch; off++) {
        test.unoptimized = off;
        if (list->depth == DEPTH_QUICK && !is_quick(&test))
            continue;
        g_autofree char *name = name_of(&test);
        g_autofree char *batch =
            g_strdup_printf("%s%s%s", list->depth == DEPTH_QUICK ? "" : dtypes[test.type].name,
                            source_names[test.source], off ? ".unoptimized" : "");
        case_list_add(list, &test, sizeof test, batch, "%s", name);
    }
}

static void list_cases(CaseList *list)
{
    for (Dtype type = DTYPE_I8; type <= DTYPE_U64; type++) {
        for (Source source = SOURCE_LOAD; source <= SOURCE_SPECIALIZED; source++) {
            bool is_constant = source >= SOURCE_LITERAL;
            for (const Operation *operation = operations; operation->op; operation++) {
                /* A constant case keeps one operand a load. */
                if (!dtype_in(type, operation->except) &&
                    (operation->op->arity > 1 || !is_constant))
                    add_case(list,
                             (IntegerCase){ SUBJECT_OPERATION, type, source, false, operation });
            }
            if (!is_constant)
                continue;
            add_case(list, (IntegerCase){ SUBJECT_IDIOMS, type, source });
            for (unsigned set = 0; set < FULL_SETS; set++)
                add_case(list, (IntegerCase){ SUBJECT_EXPRESSIONS, type, source, .set = set });
        }
    }
}

static Sheet *sheet_of(const IntegerCase *test, const DeviceInfo *device)
{
    const Contract *contract = contract_find(device->contract);
    Sheet *sheet = sheet_new(test->type);
    if (test->subject == SUBJECT_OPERATION)
        subject_operation(sheet, operation_under(contract, test->operation, test->type),
                          test->source);
    else if (test->subject == SUBJECT_IDIOMS)
        subject_idioms(sheet, test->source);
    else
        subject_expressions(sheet, test->source, random_for(test->set, dtypes[test->type].name));
    return sheet;
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    const IntegerCase *test = spec;
    g_autoptr(Sheet) sheet = sheet_of(test, device);
    g_autofree char *name = name_of(test);
    Kernel *kernel = sheet_kernel(sheet, name, device);
    if (test->unoptimized)
        kernel->features |= FEATURE_BIT(FEATURE_UNOPTIMIZED);
    g_ptr_array_add(kernels, kernel);
}

static void run_case(const void *spec, CaseRun *run)
{
    const IntegerCase *test = spec;
    if (run->only_operands) {
        g_assert(test->subject == SUBJECT_OPERATION && test->source == SOURCE_LOAD);
        single_operation_run(test->operation->op, test->type, run);
        return;
    }
    g_autoptr(Sheet) sheet = sheet_of(test, run->device->info);
    sheet_run(sheet, run);
}

const Suite suite_integer = { "integer", list_cases, add_kernels, run_case };
