/* Decides whether a user's module may reach the driver. A driver may do anything with one that is
 * invalid or that needs what the device lacks, and would then be blamed for it. */
#include "backends/opencl/module.h"

#include <spirv/unified1/spirv.h>

#if HAVE_SPIRV_TOOLS
#include <spirv-tools/libspirv.h>

static bool validate(GBytes *spirv, GError **error)
{
    spv_context tools = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_diagnostic fault = NULL;
    spv_result_t result = spvValidateBinary(tools, g_bytes_get_data(spirv, NULL),
                                            g_bytes_get_size(spirv) / 4, &fault);
    const char *text = fault ? fault->error : "";
    /* The validator has no say about a module that is newer than itself. */
    bool is_accepted =
        result == SPV_SUCCESS || g_str_has_prefix(text, "Invalid capability operand") ||
        g_str_has_prefix(text, "Invalid extended instruction import") ||
        backend_build_failed(error, "the SPIR-V is not valid; the driver never saw it", text);
    spvDiagnosticDestroy(fault);
    spvContextDestroy(tools);
    return is_accepted;
}

void opencl_dump_module(GBytes *spirv, Dump *dump)
{
    spv_context tools = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    spv_text text = NULL;
    if (spvBinaryToText(tools, g_bytes_get_data(spirv, NULL), g_bytes_get_size(spirv) / 4,
                        SPV_BINARY_TO_TEXT_OPTION_INDENT | SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES,
                        &text, NULL) == SPV_SUCCESS)
        dump_add(dump, "module.spvasm", text->str, text->length);
    spvTextDestroy(text);
    spvContextDestroy(tools);
}
#else
static bool validate(GBytes *spirv G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return true;
}

void opencl_dump_module(GBytes *spirv G_GNUC_UNUSED, Dump *dump G_GNUC_UNUSED)
{
}
#endif

/* The optional capabilities that need no SPIR-V extension, with what gives each of them: the OpenCL
 * SPIR-V Environment Specification, "Required Capabilities" and "OpenCL Extensions". */
#define CAPABILITY(name) SpvCapability##name, #name
static const struct {
    uint32_t capability;
    const char *name;
    const char *needs; /* for opencl_has */
    const char *core;  /* the version that has it without that, or NULL */
} capabilities[] = {
    { CAPABILITY(Float16), "cl_khr_fp16" },
    { CAPABILITY(Float64), "cl_khr_fp64" },
    { CAPABILITY(Int64Atomics), "cl_khr_int64_base_atomics" },
    { CAPABILITY(SubgroupDispatch), "subgroups" },
    { CAPABILITY(NamedBarrier), "cl_khr_subgroup_named_barrier" },
    { CAPABILITY(GroupNonUniformVote), "cl_khr_subgroup_non_uniform_vote" },
    { CAPABILITY(GroupNonUniformBallot), "cl_khr_subgroup_ballot" },
    { CAPABILITY(GroupNonUniformArithmetic), "cl_khr_subgroup_non_uniform_arithmetic" },
    { CAPABILITY(GroupNonUniformClustered), "cl_khr_subgroup_clustered_reduce" },
    { CAPABILITY(GroupNonUniformShuffle), "cl_khr_subgroup_shuffle", "OpenCL 3.1" },
    { CAPABILITY(GroupNonUniformShuffleRelative), "cl_khr_subgroup_shuffle_relative",
      "OpenCL 3.1" },
    { CAPABILITY(GroupNonUniformRotateKHR), "cl_khr_subgroup_rotate", "OpenCL 3.1" },
    { CAPABILITY(DotProduct), "cl_khr_integer_dot_product", "OpenCL 3.1" },
    { CAPABILITY(BitInstructions), "cl_khr_extended_bit_ops", "OpenCL 3.1" },
};

/* What the device lacks for a capability, which is then named in `name`; or NULL. */
static const char *lacks_for(const Context *context, uint32_t capability, const char **name)
{
    *name = capability == SpvCapabilityInt64 ? "Int64" : "ImageBasic";
    if (capability == SpvCapabilityInt64 && context->info->lacks_type[DTYPE_I64])
        return "cles_khr_int64";
    if (capability == SpvCapabilityImageBasic && context->info->lacks_feature[FEATURE_IMAGES])
        return "CL_DEVICE_IMAGE_SUPPORT";
    for (size_t i = 0; i < G_N_ELEMENTS(capabilities); i++) {
        const char *needs = capabilities[i].needs, *core = capabilities[i].core;
        *name = capabilities[i].name;
        if (capabilities[i].capability == capability && !opencl_has(context->device, needs) &&
            !(core && opencl_has(context->device, core)))
            return needs;
    }
    return NULL;
}

bool opencl_takes_spirv(const Context *context, uint32_t version, GError **error)
{
    g_autofree char *name = g_strdup_printf("SPIR-V_%u.%u", version >> 16, version >> 8 & 0xff);
    return opencl_has(context->device, name) ||
           skip_lacks(error, SKIP_DEVICE, "SPIR-V version", "CL_DEVICE_IL_VERSION does not list %s",
                      name);
}

static bool device_takes(const Context *context, const KernelModule *module, GError **error)
{
    if (!opencl_takes_spirv(context, module->version, error))
        return false;
    if (module->pointer_bytes != context->info->pointer_bytes)
        return skip_lacks(error, SKIP_DEVICE, "addressing model",
                          "the module's is Physical%u, but CL_DEVICE_ADDRESS_BITS is %zu",
                          8 * module->pointer_bytes, 8 * context->info->pointer_bytes);
    for (unsigned i = 0; i < module->capabilities->len; i++) {
        const char *name,
            *needs = lacks_for(context, g_array_index(module->capabilities, uint32_t, i), &name);
        if (needs)
            return skip_lacks(error, SKIP_DEVICE, "capability",
                              "%s is not supported (needed for %s)", needs, name);
    }
    for (unsigned i = 0; i < module->extensions->len; i++) {
        const char *name = module->extensions->pdata[i];
        if (opencl_denies_spirv_extension(context->device, name))
            return skip_lacks(error, SKIP_DEVICE, "SPIR-V extension",
                              "CL_DEVICE_SPIRV_EXTENSIONS_KHR does not list %s", name);
    }
    return true;
}

static bool has_kernel(const KernelModule *module, const char *entry, GError **error)
{
    enum { MOST_NAMES = 8 };
    if (module->parameters)
        return true;
    g_autoptr(GString) names = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(module->kernels->len, MOST_NAMES); i++)
        g_string_append_printf(names, "%s'%s'", i ? ", " : "", (char *)module->kernels->pdata[i]);
    return backend_mismatch(error, "the module has no kernel '%s'. Check 'entry'; it has %s%s",
                            entry, names->len ? names->str : "none",
                            module->kernels->len > MOST_NAMES ? " and more" : "");
}

bool opencl_accept_module(const Context *context, GBytes *spirv, const char *entry, GError **error)
{
    g_autoptr(KernelModule) module = kernel_module_read(spirv, entry);
    if (!validate(spirv, error) || !has_kernel(module, entry, error))
        return false;
    if (!module->pointer_bytes)
        return backend_mismatch(error, "the module's addressing model is not Physical32 or "
                                       "Physical64, as OpenCL requires");
    return device_takes(context, module, error);
}
