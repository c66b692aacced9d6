#include "suites/lib/image.h"

#include "suites/lib/report.h"

/* An even margin keeps an odd width odd. */
enum { MARGIN = 2, LARGEST_SIDE = 2048 };

static size_t row_bytes(ImageShape shape)
{
    return (size_t)shape.width * texel_bytes(shape.texels);
}

static Array *channels_new(ImageShape shape)
{
    return array_new(channel_type(shape.texels), SHAPE(shape.height, shape.width, TEXEL_LANES));
}

static void check_host_guards(const Image *image, const uint8_t *host, size_t pitch)
{
    size_t end = BUFFER_GUARD + pitch * image->whole.height;
    for (size_t i = 0; i < end + BUFFER_GUARD; i++) {
        if (host[i] == guard_byte(true, i) ||
            (i >= BUFFER_GUARD && i < end && (i - BUFFER_GUARD) % pitch < row_bytes(image->whole)))
            continue;
        ptrdiff_t place = (ptrdiff_t)i - BUFFER_GUARD;
        run_stray(
            image->run, image->memory, place, host[i], guard_byte(true, i),
            "byte %td of the host's copy of image '%s', whose rows of %zu bytes are %zu apart",
            place, image->name, row_bytes(image->whole), pitch);
    }
}

/* The driver sees the rows of `channels` with guard bytes between and around them. */
static bool transfer(const Image *image, Array *channels, unsigned gap, bool to_device)
{
    CaseRun *run = image->run;
    if (run->result.error)
        return false;
    ImageShape shape = image->whole;
    size_t row = row_bytes(shape), pitch = row + (size_t)gap * texel_bytes(shape.texels);
    size_t bytes = pitch * shape.height + (size_t)2 * BUFFER_GUARD;
    g_autofree uint8_t *host = g_malloc(bytes);
    guard_fill(host, bytes, true, 0);
    uint8_t *dense = channels->data;
    for (size_t y = 0; to_device && y < shape.height; y++)
        memcpy(host + BUFFER_GUARD + y * pitch, dense + y * row, row);
    if (!device_transfer_image(run->device, image->memory, shape, host + BUFFER_GUARD, pitch,
                               to_device, &run->result.error))
        return false;
    for (size_t y = 0; !to_device && y < shape.height; y++)
        memcpy(dense + y * row, host + BUFFER_GUARD + y * pitch, row);
    check_host_guards(image, host, pitch);
    return true;
}

static void check_unchanged(const Image *image)
{
    ImageShape shape = image->whole;
    g_autoptr(Array) channels = channels_new(shape);
    if (!transfer(image, channels, 0, false))
        return;
    const uint8_t *now = channels->data, *initial = image->initial->data;
    size_t row = row_bytes(shape);
    for (size_t y = 0; y < shape.height; y++) {
        for (size_t i = y < image->written.height ? row_bytes(image->written) : 0; i < row; i++) {
            size_t at = y * row + i;
            if (now[at] != initial[at])
                run_stray(image->run, image->memory, (int64_t)at, now[at], initial[at],
                          "texel (%zu, %zu) of image '%s'", i / texel_bytes(shape.texels), y,
                          image->name);
        }
    }
}

static void image_destroy(void *data)
{
    Image *image = data;
    check_unchanged(image);
    if (image->memory)
        device_free(image->run->device, image->memory);
    array_free(image->initial);
    g_free(image);
}

static Image *image_new(CaseRun *run, const char *name, ImageShape shape)
{
    Image image = { run, name, .whole = shape, .initial = channels_new(shape) };
    guard_fill(image.initial->data, array_bytes(image.initial), false, 0);
    if (!run->result.error)
        image.memory = device_allocate_image(run->device, shape, &run->result.error);
    run_label(run, image.memory, name, image.initial->type, image.initial->count);
    return run_own(run, g_memdup2(&image, sizeof image), image_destroy);
}

Image *run_image_input(CaseRun *run, const char *name, ImageShape shape, const double *values,
                       unsigned gap)
{
    Image *image = image_new(run, name, shape);
    for (size_t i = 0; i < image->initial->count; i++)
        array_set_number(image->initial, i, values[i]);
    transfer(image, image->initial, gap, true);
    return image;
}

/* Where a channel of the written corner lies in the whole image. */
static size_t place_in_whole(const Image *image, size_t index)
{
    size_t row = (size_t)image->written.width * TEXEL_LANES;
    return index / row * image->whole.width * TEXEL_LANES + index % row;
}

Image *run_image_output(CaseRun *run, const char *name, ImageShape shape, const double *values,
                        bool guarded)
{
    unsigned margin = guarded ? MARGIN : 0;
    ImageShape whole = { MIN(shape.width + margin, LARGEST_SIDE),
                         MIN(shape.height + margin, LARGEST_SIDE), shape.texels };
    Image *image = image_new(run, name, whole);
    image->written = shape;
    image->values = values;
    ImageAccess access = channel_access(run, shape.texels, true);
    for (size_t i = 0; i < image_channels(shape); i++)
        array_set(image->initial, place_in_whole(image, i), channel_poison(&access, values[i]));
    transfer(image, image->initial, 0, true);
    return image;
}

static Array written_corner(const Image *image, const Array *whole)
{
    Array *corner = run_array(image->run, whole->type, shape_flat(image_channels(image->written)));
    for (size_t i = 0; i < corner->count; i++)
        array_set(corner, i, array_get(whole, place_in_whole(image, i)));
    return *corner;
}

typedef struct {
    size_t width;
    const char *where;
} TexelNames;

static char *name_channel(size_t index, const void *context)
{
    const TexelNames *names = context;
    size_t texel = index / TEXEL_LANES;
    return g_strdup_printf("lane %zu of texel (%zu, %zu), %s", index % TEXEL_LANES,
                           texel % names->width, texel / names->width, names->where);
}

void run_check_image(CaseRun *run, const Image *image, unsigned gap, const char *where)
{
    g_autoptr(Array) now = channels_new(image->whole);
    if (!transfer(image, now, gap, false))
        return;
    ImageShape shape = image->written;
    const Results results = {
        .values = written_corner(image, now),
        .initial = written_corner(image, image->initial),
        .memory = image->memory,
        .row = (size_t)shape.width * TEXEL_LANES,
        .gap = (size_t)(image->whole.width - shape.width + gap) * texel_bytes(shape.texels),
    };
    const Channels channels = { channel_access(run, shape.texels, true), image->values,
                                image_channels(shape), name_channel,
                                &(TexelNames){ shape.width, where } };
    run_check_results(run, &results, oracle_texels(run, &channels));
}
