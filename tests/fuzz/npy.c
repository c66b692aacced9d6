#include "suites/user/npy.h"

#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) file = g_bytes_new_static(data, size);
    g_auto(Npy) npy = { 0 };
    g_autofree char *problem = NULL;
    bool is_read = npy_parse(&npy, file, &problem);
    g_assert(is_read == !problem);
    if (!is_read)
        return 0;
    size_t count = shape_count(&npy.shape);
    g_assert(g_bytes_get_size(npy.data) == count * dtype_bytes(npy.type));
    for (size_t i = 0; i < count; i++)
        g_assert(dtype_load(npy.type, g_bytes_get_data(npy.data, NULL), i) <=
                 (npy.type == DTYPE_BOOL ? 1 : UINT64_MAX));
    return 0;
}
