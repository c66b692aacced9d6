#include "suites/texture/image.h"

/* An even margin keeps an odd width odd. */
enum { MARGIN = 2, LARGEST_SIDE = 2048 };

struct Image {
    CaseRun *run;
    const char *name;
    ImageShape whole;
    ImageShape written; /* the top left corner that a kernel may change; empty for an input */
    const double *values;
    Memory *memory;
    uint8_t *initial; /* of the whole, with no gaps */
};

static size_t row_bytes(ImageShape shape)
{
    return (size_t)shape.width * texel_bytes(shape.texels);
}

enum { HOST_PATTERN = 0x5a, IMAGE_PATTERN = 0xc3 };

static uint8_t pattern_byte(uint8_t first, size_t offset)
{
    return (uint8_t)(first + offset * 37);
}

static uint8_t *patterned(size_t bytes, uint8_t first)
{
    uint8_t *pattern = g_malloc(bytes);
    for (size_t i = 0; i < bytes; i++)
        pattern[i] = pattern_byte(first, i);
    return pattern;
}

static void check_host_guards(const Image *image, const uint8_t *host, size_t pitch)
{
    size_t end = BUFFER_GUARD + pitch * image->whole.height;
    for (size_t i = 0; i < end + BUFFER_GUARD; i++) {
        if (host[i] == pattern_byte(HOST_PATTERN, i) ||
            (i >= BUFFER_GUARD && i < end && (i - BUFFER_GUARD) % pitch < row_bytes(image->whole)))
            continue;
        ptrdiff_t place = (ptrdiff_t)i - BUFFER_GUARD;
        run_stray(
            image->run, image->memory, place, host[i], pattern_byte(HOST_PATTERN, i),
            "byte %td of the host's copy of image '%s', whose rows of %zu bytes are %zu apart",
            place, image->name, row_bytes(image->whole), pitch);
    }
}

/* The driver sees the rows of `dense` with guard bytes between and around them. */
static bool transfer(const Image *image, uint8_t *dense, unsigned gap, bool to_device)
{
    CaseRun *run = image->run;
    if (run->result.error)
        return false;
    ImageShape shape = image->whole;
    size_t row = row_bytes(shape), pitch = row + (size_t)gap * texel_bytes(shape.texels);
    size_t bytes = pitch * shape.height + (size_t)2 * BUFFER_GUARD;
    g_autofree uint8_t *host = patterned(bytes, HOST_PATTERN);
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

/* NULL after an error. */
static uint8_t *download(const Image *image, unsigned gap)
{
    uint8_t *dense = g_malloc0_n(image->whole.height, row_bytes(image->whole));
    if (transfer(image, dense, gap, false))
        return dense;
    g_free(dense);
    return NULL;
}

static Image *image_new(CaseRun *run, const char *name, ImageShape shape)
{
    Image *image = g_memdup2(&(Image){ run, name, shape }, sizeof(Image));
    image->initial = patterned(row_bytes(shape) * shape.height, IMAGE_PATTERN);
    if (!run->result.error)
        image->memory = device_allocate_image(run->device, shape, &run->result.error);
    run_label(run, image->memory, name, channel_type(shape.texels), image_channels(shape));
    return image;
}

Image *image_input(CaseRun *run, const char *name, ImageShape shape, const double *values,
                   unsigned gap)
{
    Image *image = image_new(run, name, shape);
    Dtype type = channel_type(shape.texels);
    for (size_t i = 0; i < image_channels(shape); i++)
        dtype_store(type, image->initial, i,
                    type == DTYPE_U8 ? (uint64_t)values[i]
                                     : dtype_encode(type, values[i], ROUND_NEAREST_EVEN));
    transfer(image, image->initial, gap, true);
    return image;
}

Image *image_output(CaseRun *run, ImageShape shape, const double *values, bool guarded)
{
    unsigned margin = guarded ? MARGIN : 0;
    Image *image =
        image_new(run, "target",
                  (ImageShape){ MIN(shape.width + margin, LARGEST_SIDE),
                                MIN(shape.height + margin, LARGEST_SIDE), shape.texels });
    image->written = shape;
    image->values = values;
    ImageAccess access = channel_access(run, shape.texels, true);
    for (size_t y = 0; y < shape.height; y++) {
        for (size_t i = 0; i < (size_t)shape.width * LANES; i++)
            dtype_store(access.channel, image->initial + y * row_bytes(image->whole), i,
                        channel_poison(&access, *values++));
    }
    transfer(image, image->initial, 0, true);
    return image;
}

typedef struct {
    ImageShape shape;
    const char *where;
} Naming;

static char *name_channel(size_t index, const void *context)
{
    const Naming *naming = context;
    size_t texel = index / LANES, width = naming->shape.width;
    return g_strdup_printf("lane %zu of texel (%zu, %zu), %s", index % LANES, texel % width,
                           texel / width, naming->where);
}

void image_expect(Image *image, unsigned gap, const char *where)
{
    ImageShape shape = image->written;
    g_autofree uint8_t *now = download(image, gap);
    if (!now)
        return;
    for (size_t y = 0; y < shape.height; y++)
        memmove(now + y * row_bytes(shape), now + y * row_bytes(image->whole), row_bytes(shape));
    ImageAccess access = channel_access(image->run, shape.texels, true);
    size_t unjudged = (size_t)(image->whole.width - shape.width + gap) * texel_bytes(shape.texels);
    Channels results = { now, image_channels(shape), image->memory, (size_t)shape.width * LANES,
                         unjudged };
    channels_judge(image->run, &access, image->values, results, name_channel,
                   &(Naming){ shape, where });
}

static void check_unchanged(const Image *image)
{
    ImageShape shape = image->whole;
    size_t row = row_bytes(shape);
    g_autofree uint8_t *now = download(image, 0);
    if (!now)
        return;
    for (size_t y = 0; y < shape.height; y++) {
        for (size_t i = y < image->written.height ? row_bytes(image->written) : 0; i < row; i++) {
            size_t at = y * row + i;
            if (now[at] != image->initial[at])
                run_stray(image->run, image->memory, (int64_t)at, now[at], image->initial[at],
                          "texel (%zu, %zu) of image '%s'", i / texel_bytes(shape.texels), y,
                          image->name);
        }
    }
}

void image_free(Image *image)
{
    check_unchanged(image);
    if (image->memory)
        device_free(image->run->device, image->memory);
    g_free(image->initial);
    g_free(image);
}

Argument image_argument(const Image *image)
{
    return (Argument){ .memory = image->memory };
}
