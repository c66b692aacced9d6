#include "backends/rtc/msgpack.h"

typedef enum { KIND_NONE, KIND_NUMBER, KIND_TEXT, KIND_ARRAY, KIND_MAP, KIND_OTHER } Kind;

typedef struct {
    Kind kind;
    uint64_t number; /* the value, or the count of bytes, elements or pairs */
    Packed rest;
} Head;

/* Each row is a form of value whose first byte lies between `first` and `last`. Its number is in
 * the `bytes` bytes that follow, and that count doubles with each step above `first`. If `bytes` is
 * 0, the number is in the first byte itself. */
static const struct {
    uint8_t first, last;
    Kind kind;
    unsigned bytes;
} forms[] = {
    { 0x00, 0x7f, KIND_NUMBER },   { 0x80, 0x8f, KIND_MAP },       { 0x90, 0x9f, KIND_ARRAY },
    { 0xa0, 0xbf, KIND_TEXT },     { 0xc0, 0xc3, KIND_OTHER },     { 0xc4, 0xc6, KIND_TEXT, 1 },
    { 0xca, 0xcb, KIND_OTHER, 4 }, { 0xcc, 0xcf, KIND_NUMBER, 1 }, { 0xd0, 0xd3, KIND_OTHER, 1 },
    { 0xd9, 0xdb, KIND_TEXT, 1 },  { 0xdc, 0xdd, KIND_ARRAY, 2 },  { 0xde, 0xdf, KIND_MAP, 2 },
    { 0xe0, 0xff, KIND_OTHER },
};

static Head head_of(Packed value)
{
    for (size_t i = 0; value.at != value.end && i < G_N_ELEMENTS(forms); i++) {
        if (*value.at < forms[i].first || *value.at > forms[i].last)
            continue;
        unsigned step = *value.at - forms[i].first;
        size_t bytes = forms[i].bytes ? (size_t)forms[i].bytes << step : 0;
        size_t left = (size_t)(value.end - value.at) - 1;
        if (bytes > left)
            break;
        Head head = { forms[i].kind, bytes ? 0 : step, { value.at + 1 + bytes, value.end } };
        for (size_t k = 1; k <= bytes; k++)
            head.number = head.number << 8 | value.at[k];
        /* Each byte of a text and each member takes at least a byte. */
        if (head.kind != KIND_NUMBER && head.kind != KIND_OTHER && head.number > left - bytes)
            break;
        return head;
    }
    return (Head){ KIND_NONE };
}

Packed packed_next(Packed value)
{
    for (uint64_t pending = 1; pending && value.at; pending--) {
        Head head = head_of(value);
        value = head.rest;
        if (head.kind == KIND_TEXT)
            value.at += head.number;
        if (head.kind == KIND_ARRAY || head.kind == KIND_MAP)
            pending += head.number * (head.kind == KIND_MAP ? 2 : 1);
    }
    return value;
}

Packed packed_member(Packed map, const char *key)
{
    Head head = head_of(map);
    for (uint64_t i = 0; head.kind == KIND_MAP && i < head.number; i++) {
        Packed value = packed_next(head.rest);
        if (packed_is(head.rest, key))
            return value;
        head.rest = packed_next(value);
    }
    return (Packed){ 0 };
}

size_t packed_elements(Packed array, Packed *first)
{
    Head head = head_of(array);
    *first = head.rest;
    return head.kind == KIND_ARRAY ? head.number : 0;
}

uint64_t packed_number(Packed value)
{
    Head head = head_of(value);
    return head.kind == KIND_NUMBER ? head.number : 0;
}

char *packed_text(Packed value)
{
    Head head = head_of(value);
    return head.kind == KIND_TEXT ? g_strndup((const char *)head.rest.at, head.number)
                                  : g_strdup("");
}

bool packed_is(Packed value, const char *text)
{
    Head head = head_of(value);
    return head.kind == KIND_TEXT && head.number == strlen(text) &&
           memcmp(head.rest.at, text, head.number) == 0;
}
