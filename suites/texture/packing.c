/* From a buffer to an image and back: layout, conversion, and rows that are downloaded with a
 * pitch. */
#include "suites/texture/cases.h"

static Kernel *pack_kernel(const TextureCase *test, const DeviceInfo *device)
{
    return tensor_kernel("pack", device,
                         TEMPLATE_ARGS(arg_type("T", test->element), texture_target(test)));
}

static Kernel *unpack_kernel(const TextureCase *test, const DeviceInfo *device)
{
    return tensor_kernel("unpack", device,
                         TEMPLATE_ARGS(arg_type("T", test->element), texture_source(test)));
}

static Array *encode(CaseRun *run, Dtype type, Shape shape, const double *values)
{
    Array *array = run_array(run, type, shape);
    for (size_t i = 0; i < array->count; i++)
        array_set_number(array, i, values[i]);
    return array;
}

static double *draw_elements(const TextureCase *test, CaseRun *run, Shape shape)
{
    return tensor_draw(run, shape, 1U << dtypes[channel_type(test->texels)].precision);
}

static void check_pack(const TextureCase *test, CaseRun *run, Shape shape, const double *values,
                       unsigned gap, bool guarded)
{
    Buffer *elements = run_input(run, "elements", encode(run, test->element, shape, values));
    Image *target = tensor_output(run, shape, values, test->texels, guarded);
    tensor_launch(run, shape, ARG("elements", elements), pass_image("target", target->memory));
    const char *where = tensor_describe(run, shape);
    run_check_image(run, target, gap,
                    gap ? run_text(run, "%s with %u texels between rows", where, gap) : where);
}

static void run_pack(const TextureCase *test, CaseRun *run)
{
    Shape shape;
    for (const char *list = test->shapes; run_next_shape(run, &list, &shape);) {
        const double *values = draw_elements(test, run, shape);
        for (int guarded = 0; guarded < 2; guarded++)
            check_pack(test, run, shape, values, 0, guarded);
    }
}

static void run_unpack(const TextureCase *test, CaseRun *run)
{
    Shape shape;
    for (const char *list = test->shapes; run_next_shape(run, &list, &shape);) {
        const double *values = draw_elements(test, run, shape);
        const Array *expected = encode(run, test->element, shape, values);
        Image *first = tensor_input(run, "first", shape, values, test->texels);
        Buffer *elements = run_output_unlike(run, "elements", expected);
        tensor_launch(run, shape, ARG("elements", elements), pass_image("first", first->memory));
        run_check(run, elements, oracle_exact(run, expected, tensor_describe(run, shape)));
    }
}

static void run_download(const TextureCase *test, CaseRun *run)
{
    double unit = test->texels == TEXELS_UNORM8 ? 1.0 / 255 : 1;
    Shape plane;
    for (const char *list = texture_planes; run_next_shape(run, &list, &plane);) {
        size_t count = shape_count(&plane), area = count / TEXEL_LANES;
        const double *channels = texture_coordinates(run, tensor_image_shape(plane, test->texels));
        double *values = run_numbers(run, count);
        for (size_t i = 0; i < count; i++)
            values[i] = dtype_round(DTYPE_F32, unit * channels[i % area * TEXEL_LANES + i / area],
                                    ROUND_NEAREST_EVEN);
        for (size_t i = 0; i < G_N_ELEMENTS(texture_gaps); i++)
            check_pack(test, run, plane, values, texture_gaps[i], false);
    }
}

static uint64_t draw_sample(Random *random, Texels texels)
{
    if (texels == TEXELS_F32)
        return (uint32_t)random_bits(random);
    double value = random_fraction(random);
    if (texels == TEXELS_F16)
        value = ldexp(2 * value - 1, (int)random_below(random, 42) - 24);
    return bits_of_number(DTYPE_F32, value);
}

static void run_conversion(const TextureCase *test, CaseRun *run)
{
    if (run->only_operands) {
        double value = dtype_decode(DTYPE_F32, run->only_operands[0]);
        const double texel[TEXEL_LANES] = { value, value, value, value };
        check_pack(test, run, SHAPE(1, TEXEL_LANES, 1, 1), texel, 0, true);
        return;
    }
    /* Each lane gets all the edges, and then samples. */
    size_t width = 255, area = width * (run->depth == DEPTH_QUICK ? 64 : 1024);
    g_autoptr(Array) inputs = array_new(DTYPE_F32, shape_flat(0));
    for (size_t lane = 0; lane < TEXEL_LANES; lane++) {
        for (size_t i = 0; i < lane; i++)
            array_append(inputs, draw_sample(&run->random, test->texels));
        edges_add_for_channel(inputs, channel_type(test->texels));
        g_assert(inputs->count < (lane + 1) * area);
        while (inputs->count < (lane + 1) * area)
            array_append(inputs, draw_sample(&run->random, test->texels));
    }

    ShrinkAxis texels = run_narrow_inputs(run, area, TEXEL_LANES);
    width = MIN(width, texels.count);
    size_t height = texels.count / width, kept = width * height;
    double *values = run_numbers(run, kept * TEXEL_LANES);
    for (size_t i = 0; i < kept * TEXEL_LANES; i++)
        values[i] = array_get_number(inputs, i / kept * area + texels.first + i % kept);
    check_pack(test, run, SHAPE(1, TEXEL_LANES, height, width), values, 0, true);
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
