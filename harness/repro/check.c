/* How the program tells right from wrong. */
#include "backends/backend.h"
#include "base/value_text.h"
#include "harness/repro/draft.h"
#include "harness/repro/symptom.h"

#include <inttypes.h>
#include <math.h>

static const char check_text[] = {
#include "harness/repro/templates/check.template.inc"
};

/* As common.template fills the host's memory around an image's rows. */
enum { HOST_FILL = 0x5a };

static void define_type(Draft *draft, Dtype type)
{
    const DtypeInfo *info = &dtypes[type];
    bool is_float = dtype_is_float(type);
    draft_set(draft, "FLOAT", is_float);
    draft_set(draft, "DOUBLE", type == DTYPE_F64);
    draft_set(draft, "SIGNED", dtype_in(type, TYPES_SIGNED));
    draft_set(draft, "HAS_INFINITY", is_float && info->specials == SPECIALS_IEEE);
    draft_set(draft, "HAS_ONE_ZERO", is_float && info->specials == SPECIALS_FNUZ);
    g_string_append_printf(draft->check,
                           "/* The result is of type %s. */\ntypedef %s Bits;\ntypedef %s Number;\n"
                           "#define SIGN 0x%" PRIx64 "u\n",
                           info->name, c_type_name(dtype_integer(info->bits / 8, false)),
                           is_float ? "double" : c_type_name(type), dtype_sign_bit(type));
    if (is_float)
        g_string_append_printf(
            draft->check,
            "#define FRACTION_BITS %d\n#define SMALLEST %a\n#define LARGEST 0x%" PRIx64
            "u\n#define DIGITS %d\n",
            info->precision - 1, dtype_decode(type, 1), info->max_bits, type == DTYPE_F64 ? 17 : 9);
    g_string_append_printf(draft->check, "\n%s", check_text);
}

const char *draft_expected(Draft *draft)
{
    const json_t *evidence = draft->trace->evidence;
    size_t size;
    const void *expected = trace_bytes(draft->trace, json_object_get(evidence, "expected"), &size);
    return draft_array(draft, "expected", (Dtype)record_count(evidence, "type"), expected, size);
}

/* Whether a NaN was due, and the fault is in the bits of the one that came. */
static bool is_wrong_nan(const json_t *evidence)
{
    Dtype type = (Dtype)record_count(evidence, "type");
    return dtype_is_float(type) &&
           isnan(dtype_decode(type, (uint64_t)record_count(evidence, "got_bits"))) &&
           isnan(dtype_decode(type, (uint64_t)record_count(evidence, "exact_bits")));
}

static char *check_all(Draft *draft, const char *memory)
{
    const char *expected = draft_expected(draft);
    draft_set(draft, "NAN_BITS_COUNT", is_wrong_nan(draft->trace->evidence));
    return g_strdup_printf("check_all(%s, %s, sizeof %s)", memory, expected, expected);
}

static void define_allowed(Draft *draft, const json_t *runs, const char *text)
{
    const json_t *evidence = draft->trace->evidence;
    append_definition(draft->data, "ALLOWED", text);
    g_autofree char *allows_nan =
        !record_flag(evidence, "has_nan") ? g_strdup("false")
        : is_wrong_nan(evidence)          ? g_strdup_printf("(got == 0x%" PRIx64 "u)",
                                                            (uint64_t)record_count(evidence, "exact_bits"))
                                          : g_strdup("true");
    g_string_append_printf(draft->data, "#define ALLOWS_NAN %s\n#define MODULUS %d\n", allows_nan,
                           (int)record_count(evidence, "modulus"));
    draft_set(draft, "HAS_MODULUS", record_count(evidence, "modulus"));
    draft_set(draft, "HAS_RUNS", json_array_size(runs));
    if (!json_array_size(runs))
        return;
    g_string_append(draft->data, "static const uint64_t allowed[][2] = {");
    for (size_t i = 0; i < json_array_size(runs); i++)
        g_string_append_printf(draft->data, "%s { 0x%" PRIx64 ", 0x%" PRIx64 " }", i ? "," : "",
                               (uint64_t)integer_at(json_array_get(runs, i), 0),
                               (uint64_t)integer_at(json_array_get(runs, i), 1));
    g_string_append(draft->data, " }; /* as bits, from and to */\n");
}

static json_int_t last_pitch(const Trace *trace, json_int_t image)
{
    json_int_t pitch = 0;
    for (size_t i = 0; i < json_array_size(trace->steps); i++) {
        const json_t *step = json_array_get(trace->steps, i);
        if (json_object_get(step, "place") && record_count(step, "memory") == image)
            pitch = record_count(step, "place");
    }
    return pitch;
}

static char *check_texel(Draft *draft, const json_t *image, const char *name)
{
    const json_t *evidence = draft->trace->evidence;
    json_int_t pitch = last_pitch(draft->trace, record_count(evidence, "memory")),
               offset = record_count(evidence, "offset");
    json_int_t row =
        record_count(image, "width") * texel_bytes((Texels)record_count(image, "texels"));
    if (offset < 0 || offset >= pitch * record_count(image, "height") || offset % pitch >= row) {
        g_autoptr(json_t) fill = json_pack("[[ii]]", HOST_FILL, HOST_FILL);
        define_allowed(draft, fill, "what it was before");
    } else {
        define_allowed(draft, json_object_get(evidence, "runs"), record_text(evidence, "allowed"));
    }
    return g_strdup_printf("check_value(download_image(%s, %d) + %d)", name, (int)pitch,
                           (int)offset);
}

static char *check_refusal(Draft *draft)
{
    const json_t *evidence = draft->trace->evidence;
    draft_set(draft, "EXPECTS_REFUSAL", true);
    draft_set(draft, "EXPECTS_LOG", json_object_get(evidence, "logged") != NULL);
    append_definition(draft->data, "LOGGED", record_text(evidence, "logged"));
    return g_strdup("check_accepted()");
}

/* The poison in a result that was never written would look like any other wrong value. */
static void define_subject(Draft *draft, const json_t *evidence)
{
    g_autoptr(GString) what = g_string_new(record_text(evidence, "what"));
    if (example_is_unwritten(evidence))
        g_string_append_printf(what,
                               " (it was never written if it still has the bits 0x%" PRIx64 ")",
                               (uint64_t)record_count(evidence, "got_bits"));
    append_definition(draft->data, "WHAT", what->str);
}

char *draft_check(Draft *draft)
{
    const json_t *evidence = draft->trace->evidence;
    if (!evidence)
        return g_strdup("true");
    g_string_append(draft->data, "\n");
    define_subject(draft, evidence);
    if (!record_count(evidence, "memory"))
        return check_refusal(draft);

    const json_t *memory = trace_memory(draft->trace, record_count(evidence, "memory"));
    g_autofree char *name = draft_memory(draft, record_count(evidence, "memory"));
    json_int_t offset = record_count(evidence, "offset");
    bool is_image = json_object_get(memory, "width") != NULL;
    if (!is_image && (offset < 0 || (size_t)offset >= memory_payload_bytes(memory)))
        return g_strdup_printf("check_guards(%s)", name);

    define_type(draft, (Dtype)record_count(evidence, "type"));
    g_string_append_printf(draft->data, "#define SEEN_ELEMENT %" JSON_INTEGER_FORMAT "\n",
                           record_count(evidence, "index"));
    if (json_object_get(evidence, "check")) {
        g_string_append_printf(draft->declarations, "\n%s", record_text(evidence, "check"));
        return g_strdup("check()");
    }
    if (json_object_get(evidence, "expected"))
        return check_all(draft, name);
    if (is_image)
        return check_texel(draft, memory, name);
    define_allowed(draft, json_object_get(evidence, "runs"), record_text(evidence, "allowed"));
    return g_strdup_printf("check_value(download(%s, %" JSON_INTEGER_FORMAT ", sizeof(Bits)))",
                           name, offset);
}
