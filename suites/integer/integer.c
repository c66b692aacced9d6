/* Integer operators and expressions, by each way that an operand can reach them. */
#include "suites/integer/generate.h"
#include "suites/integer/single.h"

enum { QUICK_SETS = 1, FULL_SETS = 4 };

typedef enum { SUBJECT_OPERATION, SUBJECT_IDIOMS, SUBJECT_EXPRESSIONS } IntegerSubject;

typedef struct {
    IntegerSubject subject;
    Dtype type;
    OperandSource source;
    bool unoptimized;
    const TestedOperation *tested;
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
    else if (test->tested->variant)
        g_string_printf(name, "%s.%s.%s", test->tested->op->name, type, test->tested->variant);
    else
        g_string_printf(name, "%s.%s", test->tested->op->name, type);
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
    return is_sample && g_strv_contains(rewritten, test->tested->op->name) &&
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
        for (OperandSource source = SOURCE_LOAD; source <= SOURCE_SPECIALIZED; source++) {
            bool is_constant = source >= SOURCE_LITERAL;
            for (const TestedOperation *tested = tested_operations; tested->op; tested++) {
                /* A constant case keeps one operand a load. */
                if (!dtype_in(type, tested->except) && (tested->op->arity > 1 || !is_constant))
                    add_case(list, (IntegerCase){ SUBJECT_OPERATION, type, source, false, tested });
            }
            if (!is_constant)
                continue;
            add_case(list, (IntegerCase){ SUBJECT_IDIOMS, type, source });
            for (unsigned set = 0; set < FULL_SETS; set++)
                add_case(list, (IntegerCase){ SUBJECT_EXPRESSIONS, type, source, .set = set });
        }
    }
}

static ExprKernel *expr_kernel_of(const IntegerCase *test, const DeviceInfo *device)
{
    const Contract *contract = contract_find(device->contract);
    ExprKernel *plan = expr_kernel_new(test->type);
    if (test->subject == SUBJECT_OPERATION)
        generate_operation(plan, tested_operation_under(contract, test->tested, test->type),
                           test->source);
    else if (test->subject == SUBJECT_IDIOMS)
        generate_idioms(plan, test->source);
    else
        generate_expressions(plan, test->source, random_for(test->set, dtypes[test->type].name));
    return plan;
}

static void add_kernels(const void *spec, const DeviceInfo *device, GPtrArray *kernels)
{
    const IntegerCase *test = spec;
    g_autoptr(ExprKernel) plan = expr_kernel_of(test, device);
    g_autofree char *name = name_of(test);
    Kernel *kernel = expr_kernel_build(plan, name, device);
    if (test->unoptimized)
        kernel->features |= FEATURE_BIT(FEATURE_UNOPTIMIZED);
    g_ptr_array_add(kernels, kernel);
}

static void run_case(const void *spec, CaseRun *run)
{
    const IntegerCase *test = spec;
    if (run->only_operands) {
        g_assert(test->subject == SUBJECT_OPERATION && test->source == SOURCE_LOAD);
        single_operation_run(test->tested->op, test->type, run);
        return;
    }
    g_autoptr(ExprKernel) plan = expr_kernel_of(test, run->device->info);
    expr_kernel_run(plan, run);
}

const Suite suite_integer = { "integer", list_cases, add_kernels, run_case };
