/* Text and arrays as C. */
#include "base/value_text.h"
#include "harness/repro/repro_source.h"

#include <inttypes.h>
#include <math.h>

/* A longer array is a file of its own, which compilers take in no time. */
enum { MOST_LISTED = 1 << 14, LINE_WIDTH = 100 };

void append_c_string(GString *source, const char *text, const char *indent)
{
    g_string_append_c(source, '"');
    for (const char *at = text; *at; at++) {
        if (*at == '\n' && indent && at[1])
            g_string_append_printf(source, "\\n\"\n%s\"", indent);
        else if (*at == '\n')
            g_string_append(source, "\\n");
        else if (!g_ascii_isprint(*at) || *at == '@')
            g_string_append_printf(source, "\\%03o", (unsigned char)*at);
        /* A second question mark could start a trigraph. */
        else if (strchr("\"\\", *at) || (*at == '?' && at > text && at[-1] == '?'))
            g_string_append_printf(source, "\\%c", *at);
        else
            g_string_append_c(source, *at);
    }
    g_string_append_c(source, '"');
}

void append_definition(GString *source, const char *macro, const char *text)
{
    g_string_append_printf(source, "#define %s ", macro);
    append_c_string(source, text, NULL);
    g_string_append_c(source, '\n');
}

char *comment_text(const char *text)
{
    g_autofree char *clean = text_clean(text, -1);
    GString *safe = g_string_new(g_strdelimit(clean, "\n@", ' '));
    g_string_replace(safe, "*/", "* /", 0);
    g_string_replace(safe, "/*", "/ *", 0);
    g_string_replace(safe, "??", "? ? ", 0);
    return g_string_free(safe, false);
}

static Dtype bits_type(Dtype type)
{
    return dtype_integer(dtype_bytes(type), false);
}

const char *c_type_name(Dtype type)
{
    static const char *const names[DTYPE_COUNT] = {
        [DTYPE_I8] = "int8_t",    [DTYPE_I16] = "int16_t",  [DTYPE_I32] = "int32_t",
        [DTYPE_I64] = "int64_t",  [DTYPE_U8] = "uint8_t",   [DTYPE_U16] = "uint16_t",
        [DTYPE_U32] = "uint32_t", [DTYPE_U64] = "uint64_t", [DTYPE_F32] = "float",
        [DTYPE_F64] = "double",
    };
    return names[type] ? names[type] : names[bits_type(type)];
}

char *c_literal(Dtype type, uint64_t bits)
{
    if (type == DTYPE_I64 && bits == dtype_sign_bit(type))
        return g_strdup("INT64_MIN");
    if (dtype_in(type, TYPES_SIGNED))
        return g_strdup_printf("%" PRId64, dtype_extend(type, bits));
    if (!dtype_is_float(type))
        return g_strdup_printf("%" PRIu64 "%s", bits, bits > INT32_MAX ? "u" : "");
    double value = dtype_decode(type, bits);
    const char *sign = bits & dtype_sign_bit(type) ? "-" : "";
    if (!dtype_in(type, TYPES_F32 | TYPES_F64))
        return NULL;
    if (isnan(value))
        return bits == dtype_encode(type, NAN, ROUND_NEAREST_EVEN) ? g_strdup("NAN") : NULL;
    if (isinf(value))
        return g_strconcat(sign, "INFINITY", NULL);
    /* Short binary fractions read best in decimal, where they are exact too. */
    const char *suffix = type == DTYPE_F32 ? "f" : "";
    if (fabs(value) < 1e7 && value * 16 == trunc(value * 16))
        return g_strdup_printf(value == trunc(value) ? "%.1f%s" : "%.11g%s", value, suffix);
    return g_strdup_printf("%a%s", value, suffix);
}

/* The length of the shortest start that repeats to the whole, found as Knuth, Morris and Pratt find
 * a pattern's borders. A long array is tried only for short ones. */
static size_t period_of(Dtype type, const void *elements, size_t count)
{
    size_t searched = MIN(count, (size_t)2 * MOST_LISTED), bytes = dtype_bytes(type);
    g_autofree size_t *borders = g_new0(size_t, searched);
    for (size_t i = 1, border = 0; i < searched; i++) {
        while (border && dtype_load(type, elements, i) != dtype_load(type, elements, border))
            border = borders[border - 1];
        borders[i] = border += dtype_load(type, elements, i) == dtype_load(type, elements, border);
    }
    size_t period = searched - borders[searched - 1];
    /* A few lanes are easier to read in full. */
    bool repeats =
        count > 16 && 2 * period <= count &&
        memcmp(elements, (const char *)elements + period * bytes, (count - period) * bytes) == 0;
    return repeats ? period : count;
}

static bool has_literals(Dtype type, const void *elements, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        g_autofree char *literal = c_literal(type, dtype_load(type, elements, i));
        if (!literal)
            return false;
    }
    return true;
}

static void append_listed(GString *data, const char *name, Dtype type, const void *elements,
                          size_t count)
{
    bool as_bits = !has_literals(type, elements, count);
    g_autoptr(GString) list = g_string_new(NULL);
    size_t line_start = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = dtype_load(type, elements, i);
        g_autofree char *value = as_bits && count <= 64 ? value_format(type, bits) : NULL;
        g_autofree char *literal = !as_bits ? c_literal(type, bits)
                                   : value  ? g_strdup_printf("0x%" PRIx64 " /* %s */", bits, value)
                                            : g_strdup_printf("0x%" PRIx64, bits);
        if (i && list->len - line_start + strlen(literal) + 6 > LINE_WIDTH)
            line_start = g_string_append(list, ",\n    ")->len;
        else if (i)
            g_string_append(list, ", ");
        g_string_append(list, literal);
    }
    bool is_short = list->len + strlen(name) + 32 <= LINE_WIDTH;
    g_string_append_printf(
        data, is_short ? "static const %s %s[] = { %s };" : "static const %s %s[] = {\n    %s\n};",
        c_type_name(as_bits ? bits_type(type) : type), name, list->str);
    g_string_append_printf(data, as_bits ? " /* the bits of %s */\n" : "\n", dtypes[type].name);
}

const char *repro_array(ReproSource *repro, const char *wish, Dtype type, const void *bytes,
                        size_t size)
{
    type = size % dtype_bytes(type) ? DTYPE_U8 : type;
    size_t count = period_of(type, bytes, size / dtype_bytes(type));
    size = count * dtype_bytes(type);
    g_autofree char *digest = g_compute_checksum_for_data(G_CHECKSUM_SHA256, bytes, size);
    g_autofree char *key = g_strconcat(dtypes[type].name, " ", digest, NULL);
    const char *name = g_hash_table_lookup(repro->arrays, key);
    if (name)
        return name;
    name = repro_identifier(repro, wish);
    g_hash_table_insert(repro->arrays, g_steal_pointer(&key), (char *)name);
    if (count <= MOST_LISTED) {
        append_listed(repro->data, name, type, bytes, count);
        return name;
    }
    g_autofree char *file = g_strconcat("repro-", name, ".bin", NULL);
    repro_add_file(repro, file, bytes, (gssize)size);
    g_string_append_printf(
        repro->data,
        "extern const %s %s[%zu];\n"
        "__asm__(\".pushsection .rodata; .balign 8; %s: .incbin \\\"%s\\\"; .popsection\");\n",
        c_type_name(type), name, count, name, file);
    return name;
}

const char *repro_expected(ReproSource *repro)
{
    const json_t *mismatch = repro->trace->mismatch;
    size_t size;
    const void *expected = trace_bytes(repro->trace, json_object_get(mismatch, "expected"), &size);
    return repro_array(repro, "expected", (Dtype)member_integer(mismatch, "type"), expected, size);
}
