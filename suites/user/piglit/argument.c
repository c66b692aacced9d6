#include "suites/user/piglit/argument.h"

#include "suites/user/array_reader.h"
#include "suites/user/piglit/types.h"

#include <math.h>

typedef struct {
    CaseReader *reader;
    unsigned line;
    char **next; /* the words that are left */
    PiglitArgument *argument;
} ArgumentWords;

/* Gives "" after the last word. */
static const char *take_word(ArgumentWords *words)
{
    return *words->next ? *words->next++ : "";
}

static bool take_if(ArgumentWords *words, const char *word)
{
    bool is_next = *words->next && g_ascii_strcasecmp(*words->next, word) == 0;
    words->next += is_next;
    return is_next;
}

static bool take_key(ArgumentWords *words, const char *key)
{
    return take_if(words, key) ||
           refuse(words->reader, words->line, "'%s' must come next, not '%.80s'", key,
                  *words->next ? *words->next : "the end of the line");
}

/* Reads the key and one of the choices, which end with NULL. Returns its index, or -1. */
static int take_choice(ArgumentWords *words, const char *key, const char *const *choices)
{
    if (!take_key(words, key))
        return -1;
    for (int i = 0; choices[i]; i++) {
        if (take_if(words, choices[i]))
            return i;
    }
    refuse_word(words->reader, words->line, key, take_word(words), choices);
    return -1;
}

static bool read_type(ArgumentWords *words, const char *word)
{
    static const unsigned lanes[] = { 1, 2, 3, 4, 8, 16 };
    size_t letters = strspn(word, G_CSET_a_2_z);
    const char *valid[DTYPE_COUNT + 1] = { 0 }, **end = valid;
    for (Dtype type = 0; type < DTYPE_COUNT; type++) {
        const char *name = *end = piglit_type_name(type);
        end += name != NULL;
        if (!name || strlen(name) != letters || strncmp(word, name, letters) != 0)
            continue;
        for (size_t i = 0; i < G_N_ELEMENTS(lanes); i++) {
            char digits[4];
            g_snprintf(digits, sizeof digits, "%u", lanes[i]);
            if (strcmp(word + letters, i ? digits : "") == 0) {
                words->argument->type = type;
                words->argument->lanes = lanes[i];
                return true;
            }
        }
    }
    return refuse_word(words->reader, words->line, "type", word, valid);
}

static unsigned padded_lanes(const PiglitArgument *argument)
{
    return argument->lanes == 3 ? 4 : argument->lanes;
}

static bool set_length(ArgumentWords *words, uint64_t elements)
{
    PiglitArgument *argument = words->argument;
    argument->count = MIN(elements, UINT32_MAX) * padded_lanes(argument);
    return array_fits(words->reader, words->line, argument->type, argument->count);
}

/* As in piglit, an integer keeps its low bits, and a float is read as a double first. That is then
 * rounded to nearest for float, but toward zero for half. */
static bool read_number(ArgumentWords *words, const char *word, Dtype type, uint64_t *bits)
{
    if (strlen(word) > CASE_MAX_NUMBER)
        return refuse(words->reader, words->line, "a number passes the limit of %d characters",
                      CASE_MAX_NUMBER);
    char *end;
    if (dtype_is_float(type))
        *bits = dtype_encode(type, g_ascii_strtod(word, &end),
                             type == DTYPE_F16 ? ROUND_TOWARD_ZERO : ROUND_NEAREST_EVEN);
    else
        *bits = dtype_mask(type) & (*word == '-' ? (uint64_t)g_ascii_strtoll(word, &end, 0)
                                                 : g_ascii_strtoull(word, &end, 0));
    return (*word && !*end && !(*word == '-' && dtype_in(type, TYPES_UNSIGNED))) ||
           refuse(words->reader, words->line, "'%.80s' is not a value of type %s", word,
                  piglit_type_name(type));
}

/* Moves past the contents, which an image gives before its size. */
static ArgumentWords take_contents(ArgumentWords *words, size_t *length)
{
    ArgumentWords contents = *words;
    while (*words->next && strcmp(*words->next, "tolerance") != 0 &&
           !g_str_has_prefix(*words->next, "image_"))
        words->next++;
    *length = (size_t)(words->next - contents.next);
    return contents;
}

static bool read_contents(ArgumentWords words, size_t length)
{
    PiglitArgument *argument = words.argument;
    bool is_array = argument->kind != PIGLIT_VALUE;
    argument->is_null = length == 1 && argument->kind != PIGLIT_IMAGE && take_if(&words, "NULL");
    argument->is_random = length == 1 && is_array && take_if(&words, "random");
    if (argument->is_null || argument->is_random)
        return true;
    bool repeats = length > 1 && is_array && take_if(&words, "repeat");
    length -= repeats;
    g_autofree uint64_t *values = g_new(uint64_t, length);
    for (size_t i = 0; i < length; i++) {
        if (!read_number(&words, words.next[i], argument->type, &values[i]))
            return false;
    }
    unsigned lanes = argument->lanes, stride = padded_lanes(argument);
    size_t elements = argument->count / stride;
    if (!length || (!repeats && length != elements * lanes))
        return refuse(words.reader, words.line, "wrong length: %zu values, but %zu are needed",
                      length, elements * lanes);
    /* After as many vectors as there are values, the lanes start again with the first value. */
    elements = MIN(elements, length);
    size_t bytes = elements * stride * dtype_bytes(argument->type);
    if (!reader_hold(words.reader, words.line, bytes))
        return false;
    void *pattern = g_malloc0(bytes);
    for (size_t i = 0; i < elements * lanes; i++)
        dtype_store(argument->type, pattern, i / lanes * stride + i % lanes, values[i % length]);
    argument->pattern = g_bytes_new_take(pattern, bytes);
    return true;
}

static bool read_margin(ArgumentWords *words)
{
    OutputTolerance *tolerance = &words->argument->tolerance;
    Dtype type = words->argument->type;
    const char *word = take_word(words);
    bool in_ulps = take_if(words, "ulp");
    uint64_t figure = 0;
    if (in_ulps && !dtype_is_float(type))
        return refuse(words->reader, words->line, "the tolerance of an integer has no 'ulp'");
    if (!in_ulps && dtype_is_float(type)) {
        if (!read_number(words, word, DTYPE_F64, &figure))
            return false;
        tolerance->atol = dtype_decode(DTYPE_F64, figure);
        return (tolerance->atol >= 0 && isfinite(tolerance->atol)) ||
               refuse(words->reader, words->line, "the tolerance must be finite and not negative");
    }
    if (!piglit_read_count(words->reader, words->line, word, "the tolerance", 0, UINT64_MAX,
                           &figure))
        return false;
    if (in_ulps)
        tolerance->ulp = (double)figure < piglit_unlimited_ulp(type) ? (double)figure : INFINITY;
    else
        tolerance->atol = (double)figure;
    return true;
}

static bool read_value_or_buffer(ArgumentWords *words)
{
    g_autofree char *type = g_strdup(take_word(words));
    uint64_t elements = 1;
    if (words->argument->kind == PIGLIT_BUFFER) {
        char *bracket = strchr(type, '[');
        if (!bracket || !g_str_has_suffix(type, "]"))
            return refuse(words->reader, words->line,
                          "a buffer has a type and a length, such as int[4], not '%.80s'", type);
        type[strlen(type) - 1] = '\0';
        *bracket = '\0';
        if (!piglit_read_count(words->reader, words->line, bracket + 1, "a buffer's length", 1,
                               CASE_MAX_ARRAY_BYTES, &elements))
            return false;
    }
    size_t length;
    ArgumentWords contents = take_contents(words, &length);
    return read_type(words, type) && set_length(words, elements) && read_contents(contents, length);
}

static bool read_image_format(ArgumentWords *words)
{
    static const char *const orders[] = { "R",    "RG",        "RGB",       "RGBA", "Rx",
                                          "RGx",  "RGBx",      "A",         "RA",   "ARGB",
                                          "BGRA", "INTENSITY", "LUMINANCE", NULL };
    static const char *const names[] = {
        "SNORM_INT8",      "SNORM_INT16",     "UNORM_INT8",       "UNORM_INT16",
        "SIGNED_INT8",     "SIGNED_INT16",    "SIGNED_INT32",     "UNSIGNED_INT8",
        "UNSIGNED_INT16",  "UNSIGNED_INT32",  "HALF_FLOAT",       "FLOAT",
        "UNORM_SHORT_565", "UNORM_SHORT_555", "UNORM_INT_101010", NULL,
    };
    /* For each of the names that is not of a packed format. */
    static const Dtype types[] = {
        DTYPE_I8,  DTYPE_I16, DTYPE_U8,  DTYPE_U16, DTYPE_I8,  DTYPE_I16,
        DTYPE_I32, DTYPE_U8,  DTYPE_U16, DTYPE_U32, DTYPE_F16, DTYPE_F32
    };
    PiglitArgument *argument = words->argument;
    int order = take_choice(words, "image_channel_order", orders);
    int type = order < 0 ? -1 : take_choice(words, "image_channel_data_type", names);
    if (type < 0)
        return false;
    if (order >= 4 || (size_t)type >= G_N_ELEMENTS(types)) {
        argument->lack = "image formats other than plain R, RG and RGBA";
        return true;
    }
    argument->image.channels = (unsigned)order + 1;
    argument->image.channel = types[type];
    argument->image.is_normalized = strstr(names[type], "NORM");
    return image_view_bytes(&argument->image) == piglit_argument_bytes(argument) ||
           refuse(words->reader, words->line,
                  "the image's type has not the size of a texel of %s %s", orders[order],
                  names[type]);
}

static bool read_image(ArgumentWords *words)
{
    static const char *const sizes[] = { "image_width", "image_height" };
    ImageView *image = &words->argument->image;
    *image = (ImageView){ IMAGE_2D, { 1, 1, 1 } };
    if (!read_type(words, take_word(words)))
        return false;
    size_t length;
    ArgumentWords contents = take_contents(words, &length);
    if (take_choice(words, "image_type", (const char *const[]){ "2d", NULL }) < 0)
        return false;
    for (size_t axis = 0; axis < G_N_ELEMENTS(sizes); axis++) {
        uint64_t size;
        if (!take_key(words, sizes[axis]) ||
            !piglit_read_count(words->reader, words->line, take_word(words), sizes[axis], 1,
                               INT32_MAX, &size))
            return false;
        image->size[axis] = (uint32_t)size;
    }
    return set_length(words, axes_product(image->size)) && read_image_format(words) &&
           read_contents(contents, length);
}

static bool read_sampler(ArgumentWords *words)
{
    /* In the order of SamplerWrap. */
    static const char *const wraps[] = { "CLAMP",           "CLAMP_TO_EDGE", "REPEAT",
                                         "MIRRORED_REPEAT", "NONE",          NULL };
    SamplerState *sampler = &words->argument->sampler;
    if (!take_key(words, "normalized_coords") ||
        !piglit_read_flag(words->reader, words->line, take_word(words), &sampler->is_normalized))
        return false;
    int wrap = take_choice(words, "addressing_mode", wraps);
    sampler->wrap = MAX(wrap, 0);
    sampler->is_linear =
        take_choice(words, "filter_mode", (const char *const[]){ "NEAREST", "LINEAR", NULL }) == 1;
    return !words->reader->error;
}

bool piglit_read_argument(CaseReader *reader, const PiglitSetting *setting,
                          PiglitArgument *argument)
{
    g_auto(GStrv) all = piglit_words(setting->value);
    ArgumentWords words = { reader, setting->line, all, argument };
    uint64_t index;
    if (!piglit_read_count(reader, words.line, take_word(&words), "an argument's index", 0,
                           CASE_MAX_KEYS - 1, &index))
        return false;
    *argument = (PiglitArgument){ words.line, (unsigned)index, .tolerance.is_piglits = true };
    argument->kind = take_if(&words, "buffer")    ? PIGLIT_BUFFER
                     : take_if(&words, "image")   ? PIGLIT_IMAGE
                     : take_if(&words, "sampler") ? PIGLIT_SAMPLER
                                                  : PIGLIT_VALUE;
    if (!(argument->kind == PIGLIT_SAMPLER ? read_sampler
          : argument->kind == PIGLIT_IMAGE ? read_image
                                           : read_value_or_buffer)(&words))
        return false;
    bool is_output = strcmp(setting->key, "arg_out") == 0;
    if (is_output && (argument->kind == PIGLIT_VALUE || !argument->pattern))
        return refuse(reader, words.line, "'arg_out' is a buffer or an image with its values");
    if (take_if(&words, "tolerance") &&
        !(is_output ? read_margin(&words)
                    : refuse(reader, words.line, "only 'arg_out' has a tolerance")))
        return false;
    return !*words.next || refuse(reader, words.line, "'%.80s' is left over", *words.next);
}

void piglit_argument_clear(PiglitArgument *argument)
{
    g_clear_pointer(&argument->pattern, g_bytes_unref);
}
