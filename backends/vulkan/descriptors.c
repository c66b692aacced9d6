/* Fits what a kernel is given to the descriptors that its shader declares. */
#include "backends/vulkan/block_layout.h"
#include "backends/vulkan/module_checks.h"

static const char *const kind_names[DESCRIPTOR_KINDS] = {
    "a sampler",      "an image with a sampler", "a sampled image", "a storage image",
    "a texel buffer", "a storage texel buffer",  "a uniform block", "a buffer",
};

typedef struct {
    const Context *context;
    const Kernel *kernel;
    const Module *module;
    PipelinePlan *plan;
    GHashTable *fitted; /* the descriptors whose kind a variable has settled */
    GError **error;
} Fitting;

static uint32_t decoration_or_zero(const Module *module, uint32_t id, uint32_t decoration)
{
    const uint32_t *operand = module_decoration(module, id, decoration);
    return operand ? *operand : 0;
}

/* NULL if the variable has no binding, or if nothing is bound there. */
static Descriptor *descriptor_at(const PipelinePlan *plan, const Module *module,
                                 Instruction variable, uint32_t element)
{
    const uint32_t *binding = module_decoration(module, variable[2], SpvDecorationBinding);
    uint32_t set = decoration_or_zero(module, variable[2], SpvDecorationDescriptorSet);
    return binding ? plan_find(plan, set, *binding, element) : NULL;
}

/* The OpTypeImage of a variable that has one. */
static Instruction image_type(const Module *module, Instruction variable)
{
    Instruction type = module_element_type(module, variable);
    return instruction_opcode(type) == SpvOpTypeSampledImage ? module_definition(module, type[2])
                                                             : type;
}

static DescriptorKind declared_kind(const Module *module, Instruction variable)
{
    Instruction type = module_element_type(module, variable), image = image_type(module, variable);
    if (instruction_opcode(type) == SpvOpTypeSampler)
        return DESCRIPTOR_SAMPLER;
    if (instruction_opcode(image) != SpvOpTypeImage)
        return variable[3] == SpvStorageClassStorageBuffer ||
                       module_decoration(module, type[1], SpvDecorationBufferBlock)
                   ? DESCRIPTOR_STORAGE
                   : DESCRIPTOR_UNIFORM;
    bool is_storage = image[7] == 2;
    if (image[3] == SpvDimBuffer)
        return is_storage ? DESCRIPTOR_STORAGE_TEXELS : DESCRIPTOR_UNIFORM_TEXELS;
    return is_storage      ? DESCRIPTOR_STORAGE_IMAGE
           : type == image ? DESCRIPTOR_SAMPLED_IMAGE
                           : DESCRIPTOR_COMBINED;
}

static bool can_be(const Descriptor *given, DescriptorKind kind)
{
    if (given->param == NO_PARAM && !given->members)
        return kind == DESCRIPTOR_UNIFORM;
    if (given->kind == DESCRIPTOR_SAMPLER || kind == DESCRIPTOR_SAMPLER)
        return given->kind == kind;
    return given->image.kind == IMAGE_NONE ? kind >= DESCRIPTOR_UNIFORM
           : given->image.kind == IMAGE_TEXELS
               ? kind == DESCRIPTOR_UNIFORM_TEXELS || kind == DESCRIPTOR_STORAGE_TEXELS
               : kind <= DESCRIPTOR_STORAGE_IMAGE;
}

static char *describe(const Kernel *kernel, const Descriptor *given)
{
    if (given->param == NO_PARAM || given->kind == DESCRIPTOR_SAMPLER)
        return g_strdup(given->members             ? "a block"
                        : given->param == NO_PARAM ? "the uniform block"
                                                   : "a sampler");
    return g_strdup_printf("the %s '%s'",
                           given->image.kind == IMAGE_NONE     ? "buffer"
                           : given->image.kind == IMAGE_TEXELS ? "texels"
                                                               : "image",
                           kernel_param(kernel, (unsigned)given->param)->name);
}

static bool refuse_variable(const Fitting *fitting, Instruction variable, uint32_t element)
{
    const Module *module = fitting->module;
    uint32_t set = decoration_or_zero(module, variable[2], SpvDecorationDescriptorSet);
    g_autoptr(GString) all = g_string_new(NULL);
    for (unsigned i = 0; i < fitting->plan->descriptors->len; i++) {
        const Descriptor *each = plan_descriptor(fitting->plan, i);
        g_autofree char *given = describe(fitting->kernel, each);
        if (each->set == set)
            g_string_append_printf(all, "%s%s at binding %u", all->len ? ", " : "only ", given,
                                   each->binding);
    }
    g_autofree char *in_array = g_strdup_printf(", element %u of an array of descriptors", element);
    bool is_array = module_variable_type(module, variable) != module_element_type(module, variable);
    return backend_mismatch(fitting->error,
                            "the shader has %s at set %u, binding %u%s, but set %u has %s",
                            kind_names[declared_kind(module, variable)], set,
                            decoration_or_zero(module, variable[2], SpvDecorationBinding),
                            is_array ? in_array : "", set, all->len ? all->str : "nothing");
}

static bool note_read(BlockPart leaf, const void *data)
{
    uint64_t *end = *(uint64_t *const *)data;
    *end = MAX(*end, leaf.offset + (type_is_number(leaf.type) ? leaf.type[2] / 8 : 8));
    return true;
}

static bool fit_block(const Fitting *fitting, Instruction variable, Descriptor *given)
{
    const Module *module = fitting->module;
    const DeviceInfo *info = fitting->context->info;
    if (given->members) {
        g_bytes_unref(given->contents);
        given->contents = vulkan_fill_block(info, module, variable, given->members, fitting->error);
        return given->contents != NULL;
    }
    if (given->param == NO_PARAM)
        return vulkan_check_scalars(fitting->kernel, module, variable, fitting->plan,
                                    fitting->error);
    if (given->kind != DESCRIPTOR_UNIFORM)
        return true;
    /* An array may be longer than a uniform block can be, so only the block's bytes are bound. */
    uint64_t size = block_end(module, (BlockPart){ module_element_type(module, variable) });
    size_t limit = param_arg(kernel_param(fitting->kernel, (unsigned)given->param))->size;
    given->range = MAX(given->range, (size + 15) / 16 * 16);
    given->range =
        MIN(given->range, limit ? MIN(limit, info->max_uniform_bytes) : info->max_uniform_bytes);
    return vulkan_check_block_size(info, size, false, fitting->error) &&
           block_visit_used(module, variable, note_read, &(uint64_t *){ &given->read_bytes });
}

static bool is_read_only(const Module *module, Instruction variable)
{
    DescriptorKind kind = declared_kind(module, variable);
    Instruction block = module_element_type(module, variable);
    bool is_writable = kind == DESCRIPTOR_STORAGE_IMAGE || kind == DESCRIPTOR_STORAGE_TEXELS ||
                       (kind == DESCRIPTOR_STORAGE && instruction_opcode(block) != SpvOpTypeStruct);
    for (uint32_t i = 0; kind == DESCRIPTOR_STORAGE && i + 2 < instruction_words(block); i++)
        is_writable |= !module_member_decoration(module, block[1], i, SpvDecorationNonWritable);
    return !is_writable || module_decoration(module, variable[2], SpvDecorationNonWritable);
}

static bool fit_element(const Fitting *fitting, Instruction variable, uint32_t element)
{
    const Module *module = fitting->module;
    Descriptor *given = descriptor_at(fitting->plan, module, variable, element);
    DescriptorKind kind = declared_kind(module, variable);
    if (!given || !can_be(given, kind))
        return refuse_variable(fitting, variable, element);
    if (!g_hash_table_add(fitting->fitted, given) && given->kind != kind)
        return backend_mismatch(
            fitting->error, "the shader uses both %s and %s at set %u, binding %u",
            kind_names[given->kind], kind_names[kind], given->set, given->binding);
    given->kind = kind;
    given->is_writable |= !is_read_only(module, variable);
    if (!given->image.kind)
        return kind == DESCRIPTOR_SAMPLER || fit_block(fitting, variable, given);
    return vulkan_fit_image(module, image_type(module, variable),
                            kernel_param(fitting->kernel, (unsigned)given->param)->name, given,
                            fitting->error);
}

static bool fit_push_constants(const Fitting *fitting, Instruction variable)
{
    PipelinePlan *plan = fitting->plan;
    const Literal *members = kernel_setup(fitting->kernel)->push_constants;
    if (!members)
        return vulkan_check_scalars(fitting->kernel, fitting->module, variable, plan,
                                    fitting->error);
    g_bytes_unref(plan->pushed);
    plan->pushed = vulkan_fill_block(fitting->context->info, fitting->module, variable, members,
                                     fitting->error);
    plan->push_bytes = plan->pushed ? (uint32_t)g_bytes_get_size(plan->pushed) : 0;
    return plan->pushed != NULL;
}

static bool fit_variable(const Fitting *fitting, Instruction variable)
{
    const Module *module = fitting->module;
    if (variable[3] == SpvStorageClassPushConstant)
        return fit_push_constants(fitting, variable);
    if (!module_decoration(module, variable[2], SpvDecorationBinding))
        return true;
    Instruction type = module_variable_type(module, variable);
    uint32_t count =
        instruction_opcode(type) == SpvOpTypeArray ? module_array_length(module, type) : 1;
    /* All the descriptors of a binding have one kind, even those that the shader does not reach. */
    for (uint32_t i = 0; i < count || descriptor_at(fitting->plan, module, variable, i); i++) {
        if (!fit_element(fitting, variable, i))
            return false;
    }
    return true;
}

static bool check_places(const Kernel *kernel, const PipelinePlan *plan, GError **error)
{
    for (unsigned i = 0; i < plan->descriptors->len; i++) {
        const Descriptor *each = plan_descriptor(plan, i);
        const Descriptor *first = plan_find(plan, each->set, each->binding, each->element);
        g_autofree char *name = describe(kernel, each), *other = describe(kernel, first);
        if (first != each)
            return backend_mismatch(error, "%s and %s are both at set %u, binding %u", other, name,
                                    each->set, each->binding);
        if (each->element >= plan_elements(plan, each))
            return backend_mismatch(
                error, "%s is element %u at set %u, binding %u, but there is no element %u", name,
                each->element, each->set, each->binding, plan_elements(plan, each));
    }
    return true;
}

/* An array may be passed twice. One of its descriptors must be writable. */
static bool can_write(const Fitting *fitting, const Param *output)
{
    for (unsigned i = 0; i < fitting->plan->descriptors->len; i++) {
        const Descriptor *each = plan_descriptor(fitting->plan, i);
        if (each->is_writable && each->param != NO_PARAM &&
            kernel_param(fitting->kernel, (unsigned)each->param)->name == output->name)
            return true;
    }
    return false;
}

static bool check_outputs(const Fitting *fitting)
{
    for (unsigned i = 0; i < fitting->plan->descriptors->len; i++) {
        const Descriptor *each = plan_descriptor(fitting->plan, i);
        const Param *param =
            each->param == NO_PARAM ? NULL : kernel_param(fitting->kernel, (unsigned)each->param);
        if (param && param->must_be_written && !can_write(fitting, param))
            return backend_mismatch(
                fitting->error,
                "the output '%s' is at binding %u, in set %u, which the shader does not "
                "use or declares readonly. Check 'arguments' and 'bindings'",
                param->name, each->binding, each->set);
    }
    return true;
}

static bool uses_addresses(const Module *module)
{
    for (Instruction type = NULL; (type = module_find(module, type, SpvOpTypePointer, ANY_OPERAND,
                                                      SpvStorageClassPhysicalStorageBuffer));) {
        if (module_users(module, type))
            return true;
    }
    return false;
}

bool vulkan_fit_descriptors(const Context *context, const Kernel *kernel, const Module *module,
                            PipelinePlan *plan, GError **error)
{
    if (uses_addresses(module) && !vulkan_takes_addresses(kernel))
        return backend_mismatch(error, "the shader uses device addresses, but is given none. "
                                       "'passing: addresses' passes the buffers in that way");
    g_autoptr(GHashTable) fitted = g_hash_table_new(NULL, NULL);
    const Fitting fitting = { context, kernel, module, plan, fitted, error };
    bool fits = check_places(kernel, plan, error);
    for (unsigned i = 0; fits && i < module->variables->len; i++)
        fits = fit_variable(&fitting, module->variables->pdata[i]);
    if (!fits || !check_outputs(&fitting))
        return false;
    /* What the shader does not use has no kind, and is not bound. */
    for (unsigned i = plan->descriptors->len; i-- > 0;) {
        if (!g_hash_table_contains(fitted, plan_descriptor(plan, i)))
            g_array_remove_index(plan->descriptors, i);
    }
    return vulkan_check_images(context->physical, plan, error);
}

uint32_t *vulkan_length_strides(const Kernel *kernel, const Module *module,
                                const PipelinePlan *plan)
{
    uint32_t *strides = g_new0(uint32_t, kernel->params->len);
    for (unsigned k = 0; k < module->lengths->len; k++) {
        Instruction length = module->lengths->pdata[k];
        bool is_untyped = instruction_opcode(length) == SpvOpUntypedArrayLengthKHR;
        Instruction pointer = module_definition(module, length[3 + is_untyped]);
        Instruction block = is_untyped ? module_definition(module, length[3])
                                       : module_variable_type(module, pointer);
        /* Only the last member of a block can be an array of unknown length. */
        uint32_t array = block[MAX(instruction_words(block), 1) - 1];
        /* A pointer that was computed or passed to a function may lead to any buffer. */
        bool is_known = g_ptr_array_find(module->variables, pointer, NULL);
        for (unsigned i = 0; i < plan->descriptors->len; i++) {
            const Descriptor *each = plan_descriptor(plan, i);
            if (each->kind == DESCRIPTOR_STORAGE && each->param != NO_PARAM &&
                (!is_known || each == descriptor_at(plan, module, pointer, 0)))
                strides[each->param] = decoration_or_zero(module, array, SpvDecorationArrayStride);
        }
    }
    return strides;
}
