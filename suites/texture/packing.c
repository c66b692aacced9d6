/* From a buffer to an image and back: layout, conversion, and rows that go down with a pitch. */
#include "suites/texture/texture.h"

#include <math.h>

static const char pack_text[] = {
#include "suites/texture/pack.kernel.inc"
};
static const char unpack_text[] = {
#include "suites/texture/unpack.kernel.inc"
};

static Kernel *pack_kernel(const TextureCase *test, const DeviceInfo *device)
{
    g_autofree char *name = texture_kernel_name(test, "pack");
    Kernel *kernel = layout_kernel(pack_text, name, device);
    kernel_input(kernel, "elements", test->element);
    kernel_image(kernel, "target", PARAM_STORED_IMAGE, test->texels, ADDRESS_BORDER);
    kernel_bind_type(kernel, "T", test->element, 1);
    return kernel;
}

static Kernel *unpack_kernel(const TextureCase *test, const DeviceInfo *device)
{
    g_autofree char *name = texture_kernel_name(test, "unpack");
    Kernel *kernel = layout_kernel(unpack_text, name, device);
    kernel_output(kernel, "elements", test->element);
    texture_add_source(kernel, test, "first");
    kernel_bind_type(kernel, "T", test->element, 1);
    return kernel;
}

static void *encoded(Dtype type, const double *values, size_t count)
{
    void *array = g_malloc_n(count, dtype_bytes(type));
    for (size_t i = 0; i < count; i++)
        dtype_store(type, array, i, dtype_encode(type, values[i], ROUND_NEAREST_EVEN));
    return array;
}

static double *random_elements(const TextureCase *test, CaseRun *run, Nchw shape)
{
    return layout_random(&run->random, shape, 1U << dtypes[channel_type(test->texels)].precision);
}

static void check_pack(const TextureCase *test, CaseRun *run, Nchw shape, const double *values,
                       unsigned gap, bool guarded)
{
    size_t count = nchw_count(shape);
    g_autofree void *bits = encoded(test->element, values, count);
    g_autofree double *expected = layout_to_texels(shape, values, 0);
    g_autoptr(Buffer) elements = run_input(run, "elements", test->element, count, bits);
    g_autoptr(Image) target =
        image_output(run, layout_image(shape, test->texels), expected, guarded);
    const Argument arguments[] = { buffer_argument(elements), image_argument(target) };
    layout_launch(run, shape, arguments, G_N_ELEMENTS(arguments));
    g_autofree char *sizes = nchw_format(shape);
    g_autofree char *where = g_strdup_printf("%s with %u texels between rows", sizes, gap);
    image_expect(target, gap, gap ? where : sizes);
}

static void run_pack(const TextureCase *test, CaseRun *run)
{
    for (const Nchw *listed = test->shapes; listed->n; listed++) {
        Nchw shape = nchw_narrow(run, *listed);
        g_autofree double *values = random_elements(test, run, shape);
        for (int guarded = 0; guarded < 2; guarded++)
            check_pack(test, run, shape, values, 0, guarded);
    }
}

static void run_unpack(const TextureCase *test, CaseRun *run)
{
    for (const Nchw *listed = test->shapes; listed->n; listed++) {
        Nchw shape = nchw_narrow(run, *listed);
        size_t count = nchw_count(shape);
        g_autofree double *values = random_elements(test, run, shape);
        g_autofree double *channels = layout_to_texels(shape, values, texture_spare);
        g_autofree void *expected = encoded(test->element, values, count);
        g_autoptr(Image) first =
            image_input(run, "first", layout_image(shape, test->texels), channels, 0);
        g_autoptr(Buffer) elements = run_output(run, "elements", test->element, count, expected);
        const Argument arguments[] = { buffer_argument(elements), image_argument(first) };
        layout_launch(run, shape, arguments, G_N_ELEMENTS(arguments));
        g_autofree char *where = nchw_format(shape);
        run_expect(run, elements, expected, where);
    }
}

static void run_download(const TextureCase *test, CaseRun *run)
{
    double unit = test->texels == TEXELS_UNORM8 ? 1.0 / 255 : 1;
    for (const Nchw *listed = texture_planes; listed->n; listed++) {
        Nchw plane = nchw_narrow(run, *listed);
        size_t count = nchw_count(plane), area = count / LANES;
        g_autofree double *channels = texture_coordinates(layout_image(plane, test->texels));
        g_autofree double *values = g_new0(double, count);
        for (size_t i = 0; i < count; i++)
            values[i] = dtype_round(DTYPE_F32, unit * channels[i % area * LANES + i / area],
                                    ROUND_NEAREST_EVEN);
        for (size_t i = 0; i < G_N_ELEMENTS(texture_gaps); i++)
            check_pack(test, run, plane, values, texture_gaps[i], false);
    }
}

/* The nearest f32 and its neighbours, with both signs. */
static void add_around(GArray *values, double value)
{
    double nearest = dtype_round(DTYPE_F32, value, ROUND_NEAREST_EVEN);
    for (int step = -1; step <= 1; step++) {
        double neighbour = dtype_step(DTYPE_F32, nearest, step);
        g_array_append_vals(values, (double[]){ neighbour, -neighbour }, 2);
    }
}

static void add_edges(GArray *values, Texels texels)
{
    const double edges[] = { 0,     0x1p-126, 0.999, 1,      1.5,    256,
                             65504, 65520,    65536, 0x1p31, 0x1p32, dtypes[DTYPE_F32].max };
    g_array_append_vals(values, (double[]){ NAN }, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(edges); i++)
        add_around(values, edges[i]);

    /* Each code, each tie, and fractions either side of the errors that contracts allow. */
    const double fractions[] = { 0, 0.01, 0.39, 0.5, 0.61, 0.99 };
    for (int code = 0; texels == TEXELS_UNORM8 && code < 255; code++) {
        for (size_t i = 0; i < G_N_ELEMENTS(fractions); i++)
            add_around(values, (code + fractions[i]) / 255);
    }
    /* The values and ties at both ends of each binade, with odd and even neighbours. */
    for (uint64_t bits = 0; texels == TEXELS_F16 && bits < dtypes[DTYPE_F16].max_bits; bits++) {
        if ((bits + 3) % 1024 >= 6)
            continue;
        double value = dtype_decode(DTYPE_F16, bits);
        add_around(values, value);
        add_around(values, (value + dtype_decode(DTYPE_F16, bits + 1)) / 2);
    }
}

static double sample(Random *random, Texels texels)
{
    if (texels == TEXELS_F32)
        return dtype_decode(DTYPE_F32, (uint32_t)random_bits(random));
    double value = random_fraction(random);
    if (texels == TEXELS_F16)
        value = ldexp(2 * value - 1, (int)random_below(random, 42) - 24);
    return dtype_round(DTYPE_F32, value, ROUND_NEAREST_EVEN);
}

static void run_conversion(const TextureCase *test, CaseRun *run)
{
    if (run->only_operands) {
        double value = dtype_decode(DTYPE_F32, run->only_operands[0]);
        const double texel[LANES] = { value, value, value, value };
        check_pack(test, run, (Nchw){ 1, LANES, 1, 1 }, texel, 0, true);
        return;
    }
    /* Each lane gets all the edges, and then samples. */
    Nchw shape = { 1, LANES, run->depth == DEPTH_QUICK ? 64 : 1024, 255 };
    size_t area = nchw_count(shape) / LANES;
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    for (size_t lane = 0; lane < LANES; lane++) {
        for (size_t i = 0; i < lane; i++)
            g_array_append_vals(values, (double[]){ sample(&run->random, test->texels) }, 1);
        add_edges(values, test->texels);
        g_assert(values->len < (lane + 1) * area);
        while (values->len < (lane + 1) * area)
            g_array_append_vals(values, (double[]){ sample(&run->random, test->texels) }, 1);
    }

    ShrinkAxis texels = { area, LANES };
    run_narrow(run, &texels, 1);
    shape.w = (int)MIN((size_t)shape.w, texels.count);
    shape.h = (int)(texels.count / shape.w);
    double *lanes = &g_array_index(values, double, 0);
    for (size_t lane = 0, kept = nchw_count(shape) / LANES; lane < LANES; lane++)
        memmove(lanes + lane * kept, lanes + lane * area + texels.first, kept * sizeof *lanes);
    check_pack(test, run, shape, lanes, 0, true);
}

static void list_layouts(CaseList *list, Texels texels, Dtype element)
{
    g_autofree char *from = g_strconcat("from", dtypes[element].name, NULL);
    texture_add_shapes(list, (TextureCase){ pack_kernel, run_pack, texels, .element = element },
                       "pack", from);
    for (int loaded = 0; loaded < 2; loaded++) {
        TextureCase test = { unpack_kernel, run_unpack, texels, loaded, .element = element };
        g_autofree char *to =
            g_strdup_printf("to%s.%s", dtypes[element].name, texture_reading(&test));
        texture_add_shapes(list, test, "unpack", to);
    }
}

void packing_list(CaseList *list, Texels texels)
{
    texture_add(list, (TextureCase){ pack_kernel, run_conversion, texels, .element = DTYPE_F32 },
                "write", NULL);
    texture_add(list, (TextureCase){ pack_kernel, run_download, texels, .element = DTYPE_F32 },
                "pitch", "download");
    if (texels != TEXELS_UNORM8)
        list_layouts(list, texels, DTYPE_F32);
    if (texels == TEXELS_F16)
        list_layouts(list, texels, DTYPE_F16);
}
