#include "harness/runner/worker/kernels_text.h"

#include "base/text.h"
#include "kernel/print/kernel_language.h"

enum { MOST_KERNELS = 4 };

/* The kernel as its author wrote it. */
static char *own_text(const Kernel *kernel)
{
    const Native *native = kernel->native;
    /* A binary module contains zero bytes, and text contains none. */
    if (native)
        return g_strdup(strlen(native->code) < native->bytes ? "// SPIR-V binary\n" : native->code);
    g_autoptr(GArray) args = g_array_new(true, true, sizeof(TemplateArg));
    g_autofree char *text = print_kernel_language(kernel, args);
    return g_strconcat("// In gpuconform's kernel language, since the device cannot run it.\n",
                       text, NULL);
}

char *kernels_text(Device *device, const GPtrArray *kernels)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < MIN(kernels->len, MOST_KERNELS); i++) {
        Kernel *kernel = kernels->pdata[i];
        g_autofree char *source = device ? device_print(device, kernel, true, NULL) : NULL;
        if (!source)
            source = own_text(kernel);
        /* The kernels of a native source with several entry points have the same text. */
        if (!strstr(text->str, source))
            g_string_append_printf(text, "%s%s", i ? "\n" : "", source);
    }
    if (kernels->len > MOST_KERNELS)
        g_string_append_printf(text, "\n// and %u more kernels\n", kernels->len - MOST_KERNELS);
    return text_clean(text->str, -1);
}
