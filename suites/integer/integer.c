/* Tests integer operations and expressions, with operands that come from each source. */
#include "suites/integer/generate.h"
#include "suites/integer/run.h"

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

/* Compilers pick other instructions for these once they know an operand. */
static const OperationId *const rewritten =
    OPS(OP_MUL, OP_DIV, OP_REM, OP_SHL, OP_SHR, OP_ROTATE, OP_BITFIELD_EXTRACT);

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
    return is_sample && operation_in(test->tested->op, rewritten) &&
           (test->source == SOURCE_LOAD || !test->unoptimized);
}

static void add_case(CaseList *list, IntegerCase test)
{
    /* Only loads and literals are repeated with the optimiser off. No API has both that option and
     * specialisation constants. */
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
                /* A case with constants still loads one operand, so it needs at least two. */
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
    ExprKernel *spec = expr_kernel_new(test->type);
    spec->unoptimized = test->unoptimized;
    if (test->subject == SUBJECT_OPERATION)
        generate_operation(spec, tested_operation_under(contract, test->tested, test->type),
                           test->source);
    else if (test->subject == SUBJECT_IDIOMS)
        generate_idioms(spec, test->source);
    else
        generate_expressions(spec, test->source, random_for(test->set, dtypes[test->type].name));
    return spec;
}

static void add_kernels(const void *data, const DeviceInfo *device, GPtrArray *kernels)
{
    const IntegerCase *test = data;
    g_autoptr(ExprKernel) spec = expr_kernel_of(test, device);
    g_autofree char *name = name_of(test);
    g_ptr_array_add(kernels, expr_kernel_build(spec, name, device));
}

static void run_case(const void *data, CaseRun *run)
{
    const IntegerCase *test = data;
    if (run->only_operands) {
        g_assert(test->subject == SUBJECT_OPERATION && test->source == SOURCE_LOAD);
        operation_run_only(test->tested->op, test->type, run);
        return;
    }
    g_autoptr(ExprKernel) spec = expr_kernel_of(test, run->device->info);
    expr_kernel_run(spec, run);
}

const Suite suite_integer = { "integer", list_cases, add_kernels, run_case };
