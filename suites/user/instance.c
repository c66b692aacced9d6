#include "suites/user/instance.h"

#include "suites/user/portable.h"

const UserKernel *user_kernel_for(const UserStep *step, const DeviceInfo *device)
{
    const UserKernel *fallback = &step->portable;
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        const UserKernel *native = &step->natives[language];
        if (native->kernel && (device->languages & LANGUAGE_BIT(language)))
            return native;
        if (!fallback->kernel)
            fallback = native;
    }
    return fallback;
}

Kernel *user_kernel_instantiate(const UserCase *test, const UserStep *step,
                                const DeviceInfo *device)
{
    const UserKernel *given = user_kernel_for(step, device);
    const Requirements *required = given->required.is_own ? &given->required : &test->required;
    Kernel *kernel = given->kernel->native ? kernel_copy(given->kernel)
                                           : portable_instantiate(test, step, device);
    kernel->features |= required->features;
    kernel->required_types = required->types;
    kernel->requirements = required->names ? (const char *const *)required->names->data : NULL;
    return kernel;
}
