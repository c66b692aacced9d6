/* Takes the input as the body of a kernel, and goes on to copy and walk what parses. */
#include "kernel/needs.h"
#include "kernel/parse.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autofree char *body = g_strndup((const char *)data, size);
    g_autofree char *text = g_strconcat(
        "kernel k<T, OP, FORMAT>(out T y[], in T x[], u32 n, shared u32 tile[4], FORMAT image) {\n",
        body, "\n}", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(Kernel) kernel = kernel_parse(
        &(KernelFile){ "fuzzed", text }, "k", 4,
        TEMPLATE_ARGS(arg_type("T", DTYPE_F32), arg_operation("OP", OP_FREXP, DTYPE_F32, 2),
                      arg_image("FORMAT", PARAM_STORED_IMAGE, TEXELS_F32, ADDRESS_EDGE)),
        &error);
    g_assert(!kernel == (error != NULL));
    if (!kernel)
        return 0;
    g_autoptr(Kernel) copy = kernel_copy(kernel);
    g_auto(Needs) needs = kernel_needs(kernel);
    g_clear_pointer(&kernel, kernel_free);
    g_auto(Needs) needs_of_copy = kernel_needs(copy);
    g_assert(needs.types == needs_of_copy.types && needs.list->len == needs_of_copy.list->len);
    return 0;
}
