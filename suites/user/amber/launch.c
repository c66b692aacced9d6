#include "suites/user/amber/launch.h"

#include "suites/user/amber/opencl_kernel.h"
#include "suites/user/kernel_reader.h"

static Literal *number_literal(char *name, Dtype type, uint64_t bits)
{
    return g_memdup2(&(Literal){ LITERAL_NUMBER, name, type, bits }, sizeof(Literal));
}

static void add_binding(UserKernel *kernel, const UserCase *test, const ScriptBinding *binding)
{
    const ScriptBuffer *buffer = binding->buffer;
    RowLayout layout = buffer->type.layout;
    Language language = kernel->kernel->native->language;
    NativeArg *arg = user_kernel_new_arg(kernel);
    if (binding->is_scalar) {
        Literal *value = number_literal(NULL, layout.type, buffer->fill);
        kernel_add_param(kernel->kernel, param_for_literal(buffer->name, value, language, arg));
        return;
    }
    *arg = (NativeArg){ binding->offset,
                        binding->range,
                        .is_untyped = true,
                        .has_binding = language != LANGUAGE_OPENCL_C,
                        .set = binding->set,
                        .binding = binding->binding,
                        .element = binding->element };
    if (binding->view) {
        arg->image = (ImageView){ binding->view,
                                  { (uint32_t)(buffer->size / element_bytes(buffer->type)), 1, 1 },
                                  layout.row,
                                  layout.type,
                                  buffer->type.is_normalized };
        if (binding->view != IMAGE_TEXELS)
            memcpy(arg->image.size, buffer->extents, sizeof buffer->extents);
    }
    Param param = param_for(argument_at(test->arguments, buffer->index));
    param.arg = arg;
    kernel_add_param(kernel->kernel, param);
}

static void add_push_constants(UserKernel *kernel, GBytes *bytes)
{
    NativeArg *arg = user_kernel_new_arg(kernel);
    size_t size = g_bytes_get_size(bytes), whole_words = (size + 3) / 4 * 4;
    arg->bytes = g_bytes_new_take(
        memcpy(g_malloc0(whole_words), g_bytes_get_data(bytes, NULL), size), whole_words);
    arg->alignment = 4;
    kernel_add_param(kernel->kernel, (Param){ PARAM_BYTES, "push constants", DTYPE_U8,
                                              (unsigned)whole_words, .arg = arg });
}

static void set_up_shader(Script *script, const ScriptLaunch *launch, UserKernel *kernel,
                          const UserCase *test)
{
    const ScriptPipeline *pipeline = launch->pipeline;
    for (unsigned i = 0; i < pipeline->bindings->len; i++) {
        const ScriptBinding *binding = &g_array_index(pipeline->bindings, ScriptBinding, i);
        if (binding->is_argument && scan_goes_on(&script->scanner))
            refuse(script->scanner.reader, binding->line, "only OPENCL-C has KERNEL arguments");
        add_binding(kernel, test, binding);
    }
    if (launch->push_bytes && g_bytes_get_size(launch->push_bytes))
        add_push_constants(kernel, launch->push_bytes);

    NativeSetup *setup = kernel->setup;
    setup->target_env = g_strdup(pipeline->shader->target_env);
    setup->has_full_subgroups = pipeline->full_subgroups;
    kernel->kernel->subgroup_size = pipeline->subgroup_size;
    if (!pipeline->constants->len)
        return;
    setup->has_raw_constants = true;
    setup->constants = g_memdup2(&(Literal){ LITERAL_STRUCT }, sizeof(Literal));
    setup->constants->parts = g_ptr_array_new_with_free_func((GDestroyNotify)literal_free);
    for (unsigned i = 0; i < pipeline->constants->len; i++) {
        ScriptConstant constant = g_array_index(pipeline->constants, ScriptConstant, i);
        g_ptr_array_add(setup->constants->parts, number_literal(g_strdup_printf("%u", constant.id),
                                                                DTYPE_U32, constant.bits));
    }
}

void add_script_step(Script *script, const ScriptLaunch *launch, UserCase *test)
{
    const ScriptPipeline *pipeline = launch->pipeline;
    const ScriptShader *shader = pipeline->shader;
    bool is_opencl = shader->language == LANGUAGE_OPENCL_C;
    g_autofree const char **options = g_new0(const char *, pipeline->options->len + 1);
    for (unsigned i = 0; is_opencl && i < pipeline->options->len; i++)
        options[i] = pipeline->options->pdata[i];
    Native native = { shader->language, shader->code, shader->bytes, launch->entry, options };
    memcpy(native.grid, launch->groups, sizeof native.grid);
    if (is_opencl)
        opencl_kernel_size(pipeline, &native);
    if (shader->language == LANGUAGE_GLSL && strcmp(launch->entry, "main") != 0)
        scan_refuse(&script->scanner, "GLSL's entry point is always 'main'");
    if (!scan_goes_on(&script->scanner) ||
        !reader_hold(script->scanner.reader, launch->line, shader->bytes))
        return;

    UserKernel *kernel = user_step_add_native(test, user_case_add_step(test, launch->line), native,
                                              shader->origin.file, shader->origin.line);
    if (!is_opencl) {
        set_up_shader(script, launch, kernel, test);
        return;
    }
    g_autoptr(GPtrArray) arguments = opencl_kernel_arguments(script, pipeline);
    for (unsigned i = 0; i < arguments->len; i++)
        add_binding(kernel, test, arguments->pdata[i]);
}
