/* Reads of single texels: addressing, conversion, and rows that were uploaded with a pitch. */
#include "suites/texture/cases.h"

static const char kernel_text[] = {
#include "suites/texture/read.kernel.inc"
};
static const KernelFile kernel_file = { "suites/texture/read.kernel", kernel_text };

static const char *const address_names[ADDRESS_COUNT] = { "border", "edge", "repeat", "mirror" };

static bool is_normalized(const TextureCase *test)
{
    return test->address >= ADDRESS_REPEAT;
}

static Dtype coordinate_type(const TextureCase *test)
{
    return is_normalized(test) ? DTYPE_F32 : DTYPE_I32;
}

static Kernel *read_kernel(const TextureCase *test, const DeviceInfo *device)
{
    return kernel_instantiate(
        &kernel_file, "read_texels", device_group_size(device, 64),
        TEMPLATE_ARGS(texture_source(test), arg_type("COORDINATE", coordinate_type(test))));
}

/* Every texel of an axis and, if asked, the places outside where an address mode turns. */
static GArray *axis_places(int size, bool outside)
{
    GArray *places = g_array_new(false, false, sizeof(int));
    for (int i = 0; i < size; i++)
        g_array_append_val(places, i);
    const int others[] = { -1,           -2,       size,     size + 1,      -size,    -size - 1,
                           2 * size - 1, 2 * size, 3 * size, -2 * size - 1, -2 * size };
    if (outside)
        g_array_append_vals(places, others, G_N_ELEMENTS(others));
    return places;
}

/* The texel that a place finds, or -1 for the border. */
static int resolve(Address address, int place, int size)
{
    g_assert(size > 0);
    int period = address == ADDRESS_MIRROR ? 2 * size : size;
    int wrapped = (place % period + period) % period;
    if (address == ADDRESS_BORDER)
        return wrapped == place ? place : -1;
    if (address == ADDRESS_EDGE)
        return CLAMP(place, 0, size - 1);
    return wrapped < size ? wrapped : period - 1 - wrapped;
}

/* A normalised coordinate is a texel's centre, which no rounding moves into another. */
static double coordinate(const TextureCase *test, int place, unsigned size)
{
    return is_normalized(test) ? (place + 0.5) / size : place;
}

typedef struct {
    ImageShape shape;
    unsigned gap;
    GArray *columns, *rows; /* each pair of them is read */
} ReadGrid;

static int grid_x(const ReadGrid *grid, size_t read)
{
    return g_array_index(grid->columns, int, read % grid->columns->len);
}

static int grid_y(const ReadGrid *grid, size_t read)
{
    return g_array_index(grid->rows, int, read / grid->columns->len);
}

static char *name_channel(size_t index, const void *context)
{
    const ReadGrid *grid = context;
    return g_strdup_printf("lane %zu at (%d, %d), image of %u by %u with a pitch of %u texels",
                           index % TEXEL_LANES, grid_x(grid, index / TEXEL_LANES),
                           grid_y(grid, index / TEXEL_LANES), grid->shape.width, grid->shape.height,
                           grid->shape.width + grid->gap);
}

static void check_reads(const TextureCase *test, CaseRun *run, ImageShape shape,
                        const double *values, unsigned gap, bool outside)
{
    g_autoptr(GArray) columns = axis_places((int)shape.width, outside);
    g_autoptr(GArray) rows = axis_places((int)shape.height, outside);
    ReadGrid grid = { shape, gap, columns, rows };

    size_t count = (size_t)columns->len * rows->len;
    Array *coordinates = run_array(run, coordinate_type(test), SHAPE(count, 2));
    double *found = run_numbers(run, count * TEXEL_LANES);
    for (size_t i = 0; i < count; i++) {
        array_set_number(coordinates, 2 * i, coordinate(test, grid_x(&grid, i), shape.width));
        array_set_number(coordinates, 2 * i + 1, coordinate(test, grid_y(&grid, i), shape.height));
        int x = resolve(test->address, grid_x(&grid, i), (int)shape.width);
        int y = resolve(test->address, grid_y(&grid, i), (int)shape.height);
        if (x >= 0 && y >= 0)
            memcpy(found + i * TEXEL_LANES, values + ((size_t)y * shape.width + x) * TEXEL_LANES,
                   TEXEL_LANES * sizeof *found);
    }
    Channels channels = { channel_access(run, test->texels, false), found, count * TEXEL_LANES,
                          name_channel, &grid };
    channels.access.normalized = is_normalized(test);
    const Oracle *oracle = oracle_texels(run, &channels);

    Image *image = run_image_input(run, "first", shape, values, gap);
    Buffer *places = run_input(run, "places", coordinates);
    Buffer *lanes = run_output_unlike(run, "lanes", oracle->expected);
    run_launch(run, 0, count, ARG("lanes", lanes), ARG("places", places),
               pass_image("first", image->memory), ARG("count", count));
    run_check(run, lanes, oracle);
}

static void check_planes(const TextureCase *test, CaseRun *run, unsigned gap, bool outside)
{
    Shape plane;
    for (const char *list = texture_planes; run_next_shape(run, &list, &plane);) {
        ImageShape shape = tensor_image_shape(plane, test->texels);
        check_reads(test, run, shape, texture_coordinates(run, shape), gap, outside);
    }
}

static void run_address(const TextureCase *test, CaseRun *run)
{
    check_planes(test, run, 0, !test->loaded);
}

static void run_upload(const TextureCase *test, CaseRun *run)
{
    for (size_t i = 0; i < G_N_ELEMENTS(texture_gaps); i++)
        check_planes(test, run, texture_gaps[i], false);
}

/* Each sign and exponent of an f32 comes with the two least fractions, the greatest, and others. */
static uint64_t pattern(Dtype type, size_t number, Random *random)
{
    const uint64_t fractions[] = { 0, 1, 0x7fffff };
    if (type != DTYPE_F32)
        return number & dtype_mask(type);
    size_t round = number / 512 % 128;
    return number % 512 << 23 |
           (round < G_N_ELEMENTS(fractions) ? fractions[round] : random_below(random, 1 << 23));
}

static void run_conversion(const TextureCase *test, CaseRun *run)
{
    if (run->only_operands) {
        double value = dtype_decode(channel_type(test->texels), run->only_operands[0]);
        const double texel[TEXEL_LANES] = { value, value, value, value };
        check_reads(test, run, (ImageShape){ 1, 1, test->texels }, texel, 0, false);
        return;
    }
    /* Each pattern of 16 bits or fewer comes in each lane. */
    ImageShape shape = { 256, test->texels == TEXELS_UNORM8 ? 1 : 256, test->texels };
    Dtype type = channel_type(test->texels);
    g_autofree double *values = g_new(double, image_channels(shape));
    for (size_t i = 0; i < image_channels(shape); i++)
        values[i] =
            dtype_decode(type, pattern(type, i / TEXEL_LANES + i % TEXEL_LANES * 77, &run->random));
    ShrinkAxis texels = run_narrow_inputs(run, image_channels(shape) / TEXEL_LANES, TEXEL_LANES);
    shape.width = MIN(shape.width, texels.count);
    shape.height = texels.count / shape.width;
    check_reads(test, run, shape, values + texels.first * TEXEL_LANES, 0, false);
}

void reads_list(CaseList *list, Texels texels)
{
    for (Address address = 0; address < ADDRESS_COUNT; address++)
        texture_add(list, (TextureCase){ read_kernel, run_address, texels, .address = address },
                    "address", address_names[address]);
    texture_add(list, (TextureCase){ read_kernel, run_address, texels, true }, "address", "none");
    for (int loaded = 0; loaded < 2; loaded++) {
        TextureCase test = { read_kernel, run_conversion, texels, loaded };
        texture_add(list, test, "read", texture_reading(&test));
    }
    texture_add(list, (TextureCase){ read_kernel, run_upload, texels }, "pitch", "upload");
}
