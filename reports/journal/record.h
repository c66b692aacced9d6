/* A record is a struct that a table of fields maps to a JSON object. The table is both the reader
 * and the writer of that kind of record. Keys that it does not know are kept, and written again.
 *
 * A text is never NULL, and neither is a list: a missing one is empty. The record owns them. */
#pragma once

#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct RecordType RecordType;

/* The first member of every record. */
typedef struct {
    const RecordType *type;
    uint64_t kept;   /* a bit for each field that is written even if it has its default value */
    json_t *unknown; /* or NULL */
} Record;

/* The input bit patterns of a sweep, or of a part of one. */
typedef struct {
    bool is_set;
    uint64_t first, last;
} RecordedRange;

/* Reads "0xFIRST:0xLAST". Any other text gives a range that is not set. */
RecordedRange range_parse(const char *text);
char *range_text(RecordedRange range);

typedef enum {
    FIELD_TEXT,
    FIELD_FLAG,
    FIELD_INTEGER,
    FIELD_REAL,
    FIELD_WORD, /* an enum, which the file holds as a word */
    FIELD_RANGE,
    FIELD_JSON, /* passed on as it is, or NULL */
    FIELD_LIST, /* of records of the field's type, or of strings if it has no type */
    FIELD_RECORD,
} FieldKind;

typedef struct {
    const char *key;
    FieldKind kind;
    size_t offset;
    double fallback;          /* the default of a number or a word */
    const char *const *words; /* by value; `fallback` is the number of them if it means "none" */
    unsigned word_count;
    const RecordType *type;
    bool always;    /* a new record writes it even if it has its default value */
    bool is_count;  /* a real number that is written as an integer if it is whole */
    bool is_inline; /* a nested record that is never NULL */
} RecordField;

/* These start a row of a table. The member's type decides the field's kind. */
#define FIELD_AS(Struct, member, key)                                                              \
    key,                                                                                           \
        _Generic(((Struct *)0)->member, const char *: FIELD_TEXT, bool: FIELD_FLAG,                \
                 int64_t: FIELD_INTEGER, double: FIELD_REAL, unsigned: FIELD_WORD,                 \
                 RecordedRange: FIELD_RANGE, json_t *: FIELD_JSON, GPtrArray *: FIELD_LIST,           \
                 default: FIELD_RECORD),                                                           \
        offsetof(Struct, member)
#define FIELD(Struct, member) FIELD_AS(Struct, member, #member)

struct RecordType {
    size_t size;
    const RecordField *fields;
    unsigned count;
    const RecordType *base; /* the type of a record that the struct starts with, or NULL */
};

#define RECORD_TYPE(Struct, fields, base)                                                          \
    {                                                                                              \
        sizeof(Struct), fields, G_N_ELEMENTS(fields), base                                         \
    }

void *record_new(const RecordType *type);
/* `json` may be NULL. A value of the wrong type is treated as an unknown key. */
void *record_from_json(const RecordType *type, const json_t *json);
json_t *record_to_json(const void *any);

/* These two take NULL too. */
void *record_copy(const void *record);
void record_free(void *any);

/* Gives the record every key that `other` has and that it lacks. */
void record_fill(void *record, const void *other);
bool record_equal(const void *a, const void *b);

/* An array that frees its records. */
GPtrArray *record_list_new(void);
json_t *record_list_to_json(const GPtrArray *records);
json_t *text_list_to_json(const GPtrArray *texts);

/* These replace a text field. The text is made safe by text_clean, and NULL counts as empty. */
void field_set(const char **field, const char *text);
G_GNUC_PRINTF(2, 3) void field_printf(const char **field, const char *format, ...);
/* Takes an allocated string that is already safe, and that must not be shortened. */
void field_take(const char **field, char *text);
