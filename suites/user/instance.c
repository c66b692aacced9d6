#include "suites/user/instance.h"

#include "suites/user/portable.h"

const UserKernel *user_kernel_for(const UserCase *test, const DeviceInfo *device)
{
    const UserKernel *fallback = &test->portable;
    for (Language language = 0; language < LANGUAGE_COUNT; language++) {
        const UserKernel *native = &test->natives[language];
        if (native->kernel && (device->languages & LANGUAGE_BIT(language)))
            return native;
        if (!fallback->kernel)
            fallback = native;
    }
    return fallback;
}

Kernel *user_kernel_instantiate(const UserCase *test, const DeviceInfo *device)
{
    const Kernel *given = user_kernel_for(test, device)->kernel;
    Kernel *kernel = given->native ? kernel_copy(given) : portable_instantiate(test, device);
    kernel->features |= test->features;
    kernel->required_types = test->types;
    return kernel;
}
