/* Prints functions and entry points. */
#include "kernel/print/spirv/print.h"

#include "kernel/print/spirv/place.h"
#include "kernel/print/spirv/statement.h"
#include "kernel/print/spirv/types.h"
#include "kernel/print/target.h"

static SpirvId add_parameter(SpirvPrinter *printer, SpirvId type)
{
    SpirvId id = spirv_new_id(printer->module);
    spirv_append(printer->module->sections[SPIRV_FUNCTIONS], SpvOpFunctionParameter,
                 SPIRV_WORDS(type, id));
    return id;
}

/* Prints all that comes before a function's statements, and returns its id. */
static SpirvId open_function(SpirvPrinter *printer, const Function *function, bool is_entry)
{
    SpirvModule *module = printer->module;
    GArray *code = module->sections[SPIRV_FUNCTIONS];
    const Kernel *kernel = printer->kernel;
    SpirvId result = spirv_type(printer, function->result);
    g_autoptr(GArray) signature = spirv_list_new();
    spirv_list_add(signature, result);
    for (unsigned i = 0; i < kernel->params->len; i++) {
        if (printer->param_types[i])
            spirv_list_add(signature, printer->param_types[i]);
    }
    for (unsigned i = 0; i < function->param_count; i++)
        spirv_list_add(signature, spirv_type(printer, function->params[i]->type));
    SpirvId type = spirv_intern(module, SpvOpTypeFunction, 0, spirv_list_words(signature));
    SpirvId id = spirv_new_id(module);
    spirv_append(code, SpvOpFunction, SPIRV_WORDS(result, id, SpvFunctionControlMaskNone, type));
    g_autofree char *name = printer->environment->goes_through_llvm && !is_entry
                                ? g_strdup_printf("%s.%u", function->name, id)
                                : g_strdup(function->name);
    spirv_name(module, id, name);

    printer->variables = spirv_list_new();
    printer->prologue = spirv_list_new();
    printer->code = printer->body = spirv_list_new();
    memset(printer->thread_ids, 0, sizeof printer->thread_ids);
    for (unsigned i = 0; i < kernel->params->len; i++) {
        if (printer->param_types[i]) {
            printer->params[i] = add_parameter(printer, printer->param_types[i]);
            spirv_name(module, printer->params[i], kernel_param(kernel, i)->name);
        }
    }
    for (unsigned i = 0; i < function->param_count; i++) {
        const Variable *param = function->params[i];
        spirv_declare_variable(printer, param,
                               add_parameter(printer, spirv_type(printer, param->type)));
    }
    printer->block = spirv_new_id(module);
    spirv_append(code, SpvOpLabel, SPIRV_WORDS(printer->block));
    return id;
}

/* Control can leave a switch or a loop at the end of a function that has a result. As in C, that
 * does no harm unless the caller uses the result. */
static void close_function(SpirvPrinter *printer, Type result)
{
    if (printer->block && result.kind == TYPE_VOID)
        spirv_emit_void(printer, SpvOpReturn, SPIRV_NO_WORDS);
    else if (printer->block)
        spirv_emit_void(printer, SpvOpReturnValue,
                        SPIRV_WORDS(spirv_op(printer, SpvOpUndef, result, SPIRV_NO_WORDS)));
    spirv_emit_void(printer, SpvOpFunctionEnd, SPIRV_NO_WORDS);
    GArray *const parts[] = { printer->variables, printer->prologue, printer->body };
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_array_append_vals(printer->module->sections[SPIRV_FUNCTIONS], parts[i]->data,
                            parts[i]->len);
        g_array_unref(parts[i]);
    }
}

static void print_functions(SpirvPrinter *printer, const Tree *tree)
{
    for (const Function *function = tree->functions; function; function = function->next) {
        spirv_set_id(printer, function, open_function(printer, function, false));
        spirv_statements(printer, function->body);
        close_function(printer, function->result);
    }
}

/* Each section has an `if` of its own, for the reason that print_entry_body gives. */
static void print_sections(SpirvPrinter *printer)
{
    const Kernel *kernel = printer->kernel;
    const Variable selector = { VARIABLE_KERNEL_PARAM, .type = SPIRV_U32,
                                .param = kernel->params->len - 1 };
    for (unsigned i = 0; i < kernel->sections->len; i++) {
        const Kernel *section = kernel->sections->pdata[i];
        SpirvPlace place = printer->environment->param(printer, &selector);
        SpirvId selected = spirv_load(printer, &place);
        SpirvId is_selected =
            spirv_op(printer, SpvOpIEqual, BOOL_TYPE, SPIRV_WORDS(selected, spirv_u32(printer, i)));
        spirv_name(printer->module, is_selected, section->name);
        spirv_if(printer, is_selected, section->tree->body, NULL);
    }
}

static void print_entry(SpirvPrinter *printer, const Kernel *kernel)
{
    g_auto(Needs) needs = kernel_needs(kernel);
    g_autofree SpirvId *params = g_new0(SpirvId, kernel->params->len);
    g_autofree SpirvId *param_types = g_new0(SpirvId, kernel->params->len);
    g_autofree SpirvId *specialized = g_new0(SpirvId, needs.list->len);
    printer->kernel = kernel;
    printer->needs = needs;
    printer->params = params;
    printer->param_types = param_types;
    printer->specialized = specialized;
    printer->environment->declare_params(printer);

    if (kernel->tree)
        print_functions(printer, kernel->tree);
    for (unsigned i = 0; kernel->sections && i < kernel->sections->len; i++)
        print_functions(printer, ((const Kernel *)kernel->sections->pdata[i])->tree);
    /* Some OpenCL drivers take a kernel's name from its function, and not from OpEntryPoint. */
    g_autofree char *name = print_entry_name(kernel);
    SpirvId entry = open_function(printer, &(Function){ name, .result = VOID_TYPE }, true);
    if (kernel->tree)
        spirv_statements(printer, kernel->tree->body);
    else
        print_sections(printer);
    close_function(printer, VOID_TYPE);
    printer->environment->declare_entry(printer, entry);
}

GBytes *print_spirv(const SpirvTarget *target, const GPtrArray *kernels)
{
    g_autoptr(GHashTable) ids = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) builtins = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) inputs = spirv_list_new();
    SpirvPrinter printer = {
        target,           target->environment, spirv_module_new(), .ids = ids, .builtins = builtins,
        .inputs = inputs, .reached = reached
    };
    for (unsigned i = 0; i < kernels->len; i++)
        print_entry(&printer, kernels->pdata[i]);
    return spirv_module_finish(printer.module, MAX(printer.version, target->environment->version));
}
