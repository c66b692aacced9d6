/* A case's kernel, fitted to one device. */
#include "backends/device.h"
#include "suites/user/kernels.h"

uint64_t axes_product(const uint32_t axes[3])
{
    uint64_t all = 1;
    for (int axis = 0; axis < 3; axis++)
        all = MIN(all * MAX(axes[axis], 1), UINT32_MAX);
    return all;
}

const UserKernel *user_kernel_for(const UserCase *test, const DeviceInfo *device)
{
    const UserKernel *fallback = &test->dialect;
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        const UserKernel *native = &test->natives[language];
        if (native->kernel && (device->languages & LANGUAGE_BIT(language)))
            return native;
        if (!fallback->kernel)
            fallback = native;
    }
    return fallback;
}

uint64_t user_kernel_threads(const UserCase *test, const Kernel *kernel)
{
    const Launch *launch = &test->launch;
    if (kernel->native)
        return 1;
    return launch->groups[0] ? axes_product(launch->groups) * kernel->group_size
                             : axes_product(launch->threads);
}

/* Launches are padded to whole groups, and folded ones by further groups. The body runs in just
 * the threads that the file asks for, so that it needs no test of its own. */
static void guard_body(Kernel *kernel, const UserCase *test, const DeviceInfo *device)
{
    uint64_t threads = user_kernel_threads(test, kernel);
    uint64_t groups = (threads - 1) / kernel->group_size + 1;
    GString *body = g_string_new(NULL);
    kernel_scalar(kernel, "gc_threads", DTYPE_U32);
    if (!test->dialect.needs_whole_groups && !(kernel->features & FEATURE_BIT(FEATURE_SUBGROUPS)))
        g_string_assign(body, "if (GID >= gc_threads) return;\n");
    else if (groups > device->max_groups[0])
        g_string_printf(body, "if (GROUP_ID >= %uu) return;\n", (unsigned)groups);
    g_string_append_printf(body, "#line %u\n%s", kernel->origin.line, kernel->body);
    g_free(kernel->body);
    kernel->body = g_string_free(body, false);
}

Kernel *user_kernel_instantiate(const UserCase *test, const DeviceInfo *device)
{
    const Kernel *model = user_kernel_for(test, device)->kernel;
    const uint32_t *given = test->launch.group_size;
    unsigned group_size =
        given[0] ? (unsigned)axes_product(given) : device_group_size(device, DEFAULT_GROUP_SIZE);
    Kernel *kernel = model->native ? kernel_new_native(model->native, "user_%s", test->name)
                                   : kernel_new(model->body, group_size, "user_%s", test->name);
    g_array_append_vals(kernel->params, model->params->data, model->params->len);
    g_array_append_vals(kernel->bindings, model->bindings->data, model->bindings->len);
    kernel->origin = model->origin;
    kernel->arg_layout = model->arg_layout;
    kernel->descriptors = model->descriptors ? g_array_ref(model->descriptors) : NULL;
    kernel->features = test->features;
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        g_autofree char *macro = g_strconcat("gc_requires_", dtypes[type].name, NULL);
        if (dtype_in(type, test->types))
            kernel_bind_type(kernel, macro, type, 1);
    }
    if (!model->native)
        guard_body(kernel, test, device);
    return kernel;
}
