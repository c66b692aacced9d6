#include "suites/user/amber/data_type.h"

#include <math.h>

/* Returns the groups of a pattern that must match the whole word, or NULL. */
static GStrv match(const char *pattern, const char *word)
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) found = NULL;
    if (!g_regex_match(regex, word, 0, &found))
        return NULL;
    g_autoptr(GStrvBuilder) groups = g_strv_builder_new();
    for (int i = 0; i <= g_regex_get_capture_count(regex); i++) {
        g_autofree char *group = g_match_info_fetch(found, i);
        g_strv_builder_add(groups, group ? group : "");
    }
    return g_strv_builder_end(groups);
}

static unsigned number_or(const char *digits, unsigned fallback)
{
    return *digits ? (unsigned)g_ascii_strtoull(digits, NULL, 10) : fallback;
}

/* `letter` starts the name of a type: int, uint, float or double. */
static bool find_scalar(char letter, const char *bits, Dtype *type)
{
    g_autofree char *name = g_strdup_printf("%c%u", letter == 'd' ? 'f' : letter,
                                            number_or(bits, letter == 'd' ? 64 : 32));
    return dtype_from_name(name, type);
}

/* Amber pads a row to four values whatever their width, though std140 asks for 16 bytes. */
static DataType shaped(Dtype scalar, unsigned columns, unsigned row, bool pads_every_row)
{
    return (DataType){ { scalar, row, row == 3 || pads_every_row ? 4 - row : 0 }, columns };
}

static DataType format_type(Scanner *scanner, const char *word)
{
    g_auto(GStrv) parts =
        match("^R(8|16|32|64)(?:(G)\\1(?:(B)\\1(?:(A)\\1)?)?)?_([SU](?:INT|NORM)|SFLOAT)$", word);
    const char *mode = parts ? parts[5] : "";
    bool is_float = strcmp(mode, "SFLOAT") == 0, is_signed = *mode == 'S';
    Dtype scalar;
    if (!parts || !find_scalar((char)(is_float ? 'f' : is_signed ? 'i' : 'u'), parts[1], &scalar)) {
        scan_lacks(scanner, "a buffer of the format %.80s", word);
        return BYTE_TYPE;
    }
    unsigned channels = 1 + strlen(parts[2]) + strlen(parts[3]) + strlen(parts[4]);
    DataType type = shaped(scalar, 1, channels, false);
    type.is_normalized = g_str_has_suffix(mode, "NORM");
    type.is_format = true;
    return type;
}

DataType scan_amber_type(Scanner *scanner)
{
    const char *word = scan_word(scanner, "the type");
    bool is_std140 = scan_take(scanner, "STD140");
    scan_take(scanner, "STD430");
    if (g_regex_match_simple("^[A-Z][0-9][A-Z0-9]*_[A-Z0-9_]+$", word, G_REGEX_RAW, 0))
        return format_type(scanner, word);
    g_auto(GStrv) parts = match("^((?:vec|mat([2-4])x)([2-4])<)?(u?int(?=\\d)|float|double(?!\\d))"
                                "(8|16|32|64)?(?(1)>)(\\[\\])?$",
                                word);
    Dtype scalar;
    if (parts && find_scalar(*parts[4], parts[5], &scalar))
        return shaped(scalar, number_or(parts[2], 1), number_or(parts[3], 1),
                      is_std140 && (*parts[2] || *parts[6]));
    scan_refuse(scanner, "unknown type '%.80s'; a type is like int32, float or vec4<uint8>", word);
    return BYTE_TYPE;
}

DataType scan_vkscript_type(Scanner *scanner, bool is_std140)
{
    const char *word = scan_word(scanner, "the type");
    g_auto(GStrv) plain = match("^(u?int|float|double)(?:(8|16|32|64)_t)?$", word);
    g_auto(GStrv) vector = match("^(?:([iud])(8|16|64)?)?vec([2-4])?$", word);
    g_auto(GStrv) matrix = match("^(d)?mat([2-4])(?:x([2-4]))?$", word);
    Dtype scalar;
    if (plain && find_scalar(*word, plain[2], &scalar))
        return shaped(scalar, 1, 1, false);
    if (vector && find_scalar((char)(*vector[1] ? *word : 'f'), vector[2], &scalar))
        return shaped(scalar, 1, number_or(vector[3], 4), false);
    if (matrix)
        return shaped(*matrix[1] ? DTYPE_F64 : DTYPE_F32, number_or(matrix[2], 0),
                      number_or(matrix[3], number_or(matrix[2], 0)), is_std140);
    scan_refuse(scanner, "unknown type '%.80s'; a type is like int, float, uvec4 or mat2x3", word);
    return BYTE_TYPE;
}

/* A half is cut from the nearest float, and a subnormal one becomes zero. */
uint64_t stored_bits(Dtype type, double number)
{
    if (type != DTYPE_F16)
        return bits_of_number(type, number);
    double single = dtype_round(DTYPE_F32, number, ROUND_NEAREST_EVEN);
    if (is_special_half(single))
        return dtype_encode(type, single / 2, ROUND_TOWARD_ZERO) + HALF_EXPONENT_STEP;
    double magnitude = fabs(single) < dtypes[type].min_normal ? 0
                       : fabs(single) >= 0x1p16               ? INFINITY
                                                              : single;
    return dtype_encode(type, copysign(magnitude, single), ROUND_TOWARD_ZERO);
}

uint64_t scan_value(Scanner *scanner, Dtype type)
{
    return dtype_is_float(type) ? stored_bits(type, scan_real(scanner, "a value"))
                                : scan_integer(scanner) & dtype_mask(type);
}

Array *scan_values(Scanner *scanner, Dtype type)
{
    Array *values = array_new(type, shape_flat(0));
    do
        array_append(values, scan_value(scanner, type));
    while (scan_has_word(scanner));
    return values;
}

GBytes *values_lay_out(const Array *values, RowLayout layout)
{
    size_t rows = (values->count + layout.row - 1) / layout.row;
    size_t size = rows * (layout.row + layout.padding) * dtype_bytes(layout.type);
    void *bytes = g_malloc0(size);
    for (size_t i = 0; i < values->count; i++)
        dtype_store(layout.type, bytes, row_place(layout, i), array_get(values, i));
    return g_bytes_new_take(bytes, size);
}
