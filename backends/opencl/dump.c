/* What OpenCL shows of a program that it has built. */
#include "backends/opencl/opencl.h"

/* NVIDIA's binaries are PTX, and most others are ELF files. */
static const char *binary_name(const char *bytes, size_t size)
{
    if (size >= 4 && memcmp(bytes, "\177ELF", 4) == 0)
        return "program.elf";
    return g_strstr_len(bytes, (gssize)size, "\n.version ") ? "program.ptx" : "program.bin";
}

static bool add_log(const Context *context, cl_program program, Dump *dump, GError **error)
{
    size_t size = 0;
    cl_int status =
        clGetProgramBuildInfo(program, context->device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    g_autofree char *log = g_malloc0(size + 1);
    if (status == CL_SUCCESS && size)
        status =
            clGetProgramBuildInfo(program, context->device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    dump_add(dump, "build.log", log, log[strspn(log, " \n")] ? strlen(log) : 0);
    return opencl_check(status, "clGetProgramBuildInfo", error);
}

static void add_statistics(const Context *context, cl_kernel kernel, GString *statistics)
{
#define QUERY(name, type)                                                                          \
    {                                                                                              \
        name, #name, sizeof(type)                                                                  \
    }
    static const struct {
        cl_kernel_work_group_info query;
        const char *name;
        size_t size;
    } queries[] = {
        QUERY(CL_KERNEL_WORK_GROUP_SIZE, size_t),
        QUERY(CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, size_t),
        QUERY(CL_KERNEL_LOCAL_MEM_SIZE, cl_ulong),
        QUERY(CL_KERNEL_PRIVATE_MEM_SIZE, cl_ulong),
        { 0x4109, "CL_KERNEL_SPILL_MEM_SIZE_INTEL", sizeof(cl_ulong) },
    };
#undef QUERY
    size_t count =
        G_N_ELEMENTS(queries) - !opencl_has(context->device, "cl_intel_required_subgroup_size");
    for (size_t i = 0; i < count; i++) {
        uint64_t value = 0;
        if (clGetKernelWorkGroupInfo(kernel, context->device, queries[i].query, queries[i].size,
                                     &value, NULL) == CL_SUCCESS)
            g_string_append_printf(statistics, "  %s: %" G_GUINT64_FORMAT "\n", queries[i].name,
                                   value);
    }
}

bool opencl_dump(Context *context, const CompileUnit *unit, Binary *binary, Dump *dump,
                 GError **error)
{
    if (unit->spirv)
        opencl_dump_module(unit->spirv, dump);
    if (!binary)
        return true;
    for (unsigned i = 0; i < binary->kernels->len; i++) {
        g_string_append_printf(dump->statistics, "%s\n", (const char *)unit->entries->pdata[i]);
        add_statistics(context, binary->kernels->pdata[i], dump->statistics);
    }
    if (!add_log(context, binary->program, dump, error))
        return false;
    g_autoptr(GError) failure = NULL;
    g_autoptr(GBytes) saved = opencl_save(context, unit, binary, false, &failure);
    if (saved) {
        size_t size;
        const char *bytes = g_bytes_get_data(saved, &size);
        dump_add(dump, binary_name(bytes, size), bytes, size);
    } else if (!error_is_skip(failure)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    return true;
}
