#include "suites/user/npz.h"

#include "suites/user/npy.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = { "a", "b", NULL };
    g_autoptr(GBytes) archive = g_bytes_new_static(data, size);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_auto(CaseReader) reader = reader_new();
        reader.path = "fuzzed.yaml";
        g_autoptr(GBytes) file = npz_extract(&reader, 1, "fuzzed.npz", archive, names[i]);
        g_assert(!file == (reader.error != NULL));
        g_assert(!file || g_bytes_get_size(file) == reader.held_bytes);
        g_auto(Npy) npy = { 0 };
        g_autofree char *problem = NULL;
        if (file && npy_parse(&npy, file, &problem))
            g_assert(g_bytes_get_size(npy.data) == shape_count(&npy.shape) * dtype_bytes(npy.type));
    }
    return 0;
}
