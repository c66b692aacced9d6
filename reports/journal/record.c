#include "reports/journal/record.h"

#include <inttypes.h>
#include <math.h>

/* Every empty text field points here, which saves most of a record's allocations. */
static const char no_text[] = "";

RecordedRange range_parse(const char *text)
{
    char *end;
    RecordedRange range = { .first = g_ascii_strtoull(text, &end, 16) };
    if (end == text || *end != ':')
        return (RecordedRange){ false };
    range.last = g_ascii_strtoull(end + 1, &end, 16);
    range.is_set = !*end;
    return range;
}

char *range_text(RecordedRange range)
{
    return g_strdup_printf("0x%" PRIx64 ":0x%" PRIx64, range.first, range.last);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the field now owns the text, and frees it. */
void field_take(const char **field, char *text)
{
    if (*field != no_text)
        g_free((char *)*field);
    *field = text ? text : no_text;
}

void field_set(const char **field, const char *text)
{
    field_take(field, text && *text ? text_clean(text, -1) : NULL);
}

void field_printf(const char **field, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    field_set(field, text);
}

/* A type's own fields come first, and then those of its base. Returns NULL after the last. */
static const RecordField *field_at(const RecordType *type, unsigned index)
{
    for (; type && index >= type->count; type = type->base)
        index -= type->count;
    return type ? &type->fields[index] : NULL;
}

#define MEMBER(Type) G_STRUCT_MEMBER(Type, record, field->offset)

static void set_default(Record *record, const RecordField *field)
{
    if (field->kind == FIELD_TEXT)
        MEMBER(const char *) = no_text;
    else if (field->kind == FIELD_INTEGER)
        MEMBER(int64_t) = (int64_t)field->fallback;
    else if (field->kind == FIELD_REAL)
        MEMBER(double) = field->fallback;
    else if (field->kind == FIELD_WORD)
        MEMBER(unsigned) = (unsigned)field->fallback;
    else if (field->kind == FIELD_LIST)
        MEMBER(GPtrArray *) = g_ptr_array_new_with_free_func(field->type ? record_free : g_free);
}

static bool is_default(const Record *record, const RecordField *field)
{
    switch (field->kind) {
    case FIELD_TEXT:
        return !*MEMBER(const char *);
    case FIELD_FLAG:
        return !MEMBER(bool);
    case FIELD_INTEGER:
        return MEMBER(int64_t) == (int64_t)field->fallback;
    case FIELD_REAL:
        return MEMBER(double) == field->fallback || !isfinite(MEMBER(double));
    case FIELD_WORD:
        return MEMBER(unsigned) == (unsigned)field->fallback;
    case FIELD_RANGE:
        return !MEMBER(RecordedRange).is_set;
    case FIELD_LIST:
        return !MEMBER(GPtrArray *)->len;
    default:
        return !MEMBER(void *);
    }
}

static bool read_word(unsigned *value, const RecordField *field, const char *word)
{
    for (unsigned i = 0; word && i < field->word_count; i++) {
        if (strcmp(word, field->words[i]) == 0) {
            *value = i;
            return true;
        }
    }
    return false;
}

static void read_list(GPtrArray *list, const RecordType *type, const json_t *array)
{
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *item = json_array_get(array, i);
        if (type && json_is_object(item))
            g_ptr_array_add(list, record_from_json(type, item));
        else if (!type && json_is_string(item))
            g_ptr_array_add(list, g_strdup(json_string_value(item)));
    }
}

/* The field must have its default value. Returns false if `value` is not of the field's kind. */
static bool read_field(Record *record, const RecordField *field, json_t *value)
{
    switch (field->kind) {
    case FIELD_TEXT:
        field_take(&MEMBER(const char *), g_strdup(json_string_value(value)));
        return json_is_string(value);
    case FIELD_FLAG:
        MEMBER(bool) = json_is_true(value);
        return json_is_boolean(value);
    case FIELD_INTEGER:
        if (json_is_integer(value))
            MEMBER(int64_t) = json_integer_value(value);
        return json_is_integer(value);
    case FIELD_REAL:
        if (json_is_number(value))
            MEMBER(double) = json_number_value(value);
        return json_is_number(value);
    case FIELD_WORD:
        return read_word(&MEMBER(unsigned), field, json_string_value(value));
    case FIELD_RANGE:
        MEMBER(RecordedRange) = range_parse(json_is_string(value) ? json_string_value(value) : "");
        return MEMBER(RecordedRange).is_set;
    case FIELD_JSON:
        MEMBER(json_t *) = json_incref(value);
        return true;
    case FIELD_LIST:
        read_list(MEMBER(GPtrArray *), field->type, value);
        return json_is_array(value);
    default:
        if (json_is_object(value))
            MEMBER(void *) = record_from_json(field->type, value);
        return json_is_object(value);
    }
}

static json_t *write_field(const Record *record, const RecordField *field)
{
    switch (field->kind) {
    case FIELD_TEXT:
        return json_string(MEMBER(const char *));
    case FIELD_FLAG:
        return json_boolean(MEMBER(bool));
    case FIELD_INTEGER:
        return json_integer(MEMBER(int64_t));
    case FIELD_REAL: {
        /* A journal keeps only nine digits of a real number, and a count may have more. */
        double number = MEMBER(double);
        bool is_integer = field->is_count && fabs(number) < 0x1p63 && number == floor(number);
        return is_integer ? json_integer((json_int_t)number) : json_real(number);
    }
    case FIELD_WORD:
        return json_string(field->words[MEMBER(unsigned)]);
    case FIELD_RANGE: {
        g_autofree char *text = range_text(MEMBER(RecordedRange));
        return json_string(text);
    }
    case FIELD_JSON:
        return json_incref(MEMBER(json_t *));
    case FIELD_LIST:
        return (field->type ? record_list_to_json : text_list_to_json)(MEMBER(GPtrArray *));
    default:
        return record_to_json(MEMBER(void *));
    }
}

static bool is_written(const Record *record, const RecordField *field, unsigned index)
{
    return (record->kept >> index & 1) || !is_default(record, field);
}

static Record *allocate(const RecordType *type)
{
    Record *record = g_malloc0(type->size);
    record->type = type;
    return record;
}

void *record_new(const RecordType *type)
{
    Record *record = allocate(type);
    const RecordField *field;
    for (unsigned i = 0; (field = field_at(type, i)); i++) {
        g_assert(i < 64);
        set_default(record, field);
        if (field->is_inline)
            MEMBER(void *) = record_new(field->type);
        record->kept |= (uint64_t)field->always << i;
    }
    return record;
}

/* Reads the keys that the record lacks. */
static void read_missing(Record *record, const json_t *json)
{
    uint64_t known = 0;
    size_t unknown_count = json_object_size(json);
    const RecordField *field;
    for (unsigned i = 0; unknown_count && (field = field_at(record->type, i)); i++) {
        json_t *value = json_object_get(json, field->key);
        if (!value || !(is_written(record, field, i) || read_field(record, field, value)))
            continue;
        record->kept |= (uint64_t)(field->always || is_default(record, field)) << i;
        known |= UINT64_C(1) << i;
        unknown_count--;
    }
    if (!unknown_count)
        return;
    g_autoptr(json_t) rest = json_copy((json_t *)json);
    for (unsigned i = 0; (field = field_at(record->type, i)); i++) {
        if (known >> i & 1)
            json_object_del(rest, field->key);
    }
    if (!record->unknown)
        record->unknown = json_object();
    json_object_update_missing(record->unknown, rest);
}

void *record_from_json(const RecordType *type, const json_t *json)
{
    Record *record = allocate(type);
    const RecordField *field;
    for (unsigned i = 0; (field = field_at(type, i)); i++)
        set_default(record, field);
    read_missing(record, json);
    for (unsigned i = 0; (field = field_at(type, i)); i++) {
        if (field->is_inline && !MEMBER(void *))
            MEMBER(void *) = record_from_json(field->type, NULL);
    }
    return record;
}

json_t *record_to_json(const void *any)
{
    const Record *record = any;
    json_t *json = json_object();
    const RecordField *field;
    for (unsigned i = 0; (field = field_at(record->type, i)); i++) {
        g_autoptr(json_t) value = is_written(record, field, i) ? write_field(record, field) : NULL;
        if (value && (!field->is_inline || json_object_size(value)))
            json_object_set(json, field->key, value);
    }
    json_object_update_missing(json, record->unknown);
    return json;
}

void *record_copy(const void *record)
{
    if (!record)
        return NULL;
    g_autoptr(json_t) json = record_to_json(record);
    return record_from_json(((const Record *)record)->type, json);
}

void record_free(void *any)
{
    Record *record = any;
    if (!record)
        return;
    const RecordField *field;
    for (unsigned i = 0; (field = field_at(record->type, i)); i++) {
        if (field->kind == FIELD_TEXT)
            field_take(&MEMBER(const char *), NULL);
        else if (field->kind == FIELD_JSON)
            json_decref(MEMBER(json_t *));
        else if (field->kind == FIELD_LIST)
            g_ptr_array_unref(MEMBER(GPtrArray *));
        else if (field->kind == FIELD_RECORD)
            record_free(MEMBER(void *));
    }
    json_decref(record->unknown);
    g_free(record);
}

void record_fill(void *record, const void *other)
{
    g_autoptr(json_t) json = record_to_json(other);
    read_missing(record, json);
}

bool record_equal(const void *a, const void *b)
{
    g_autoptr(json_t) first = record_to_json(a), second = record_to_json(b);
    return json_equal(first, second);
}

GPtrArray *record_list_new(void)
{
    return g_ptr_array_new_with_free_func(record_free);
}

json_t *record_list_to_json(const GPtrArray *records)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < records->len; i++)
        json_array_append_new(array, record_to_json(records->pdata[i]));
    return array;
}

json_t *text_list_to_json(const GPtrArray *texts)
{
    json_t *array = json_array();
    for (unsigned i = 0; i < texts->len; i++)
        json_array_append_new(array, json_string(texts->pdata[i]));
    return array;
}
