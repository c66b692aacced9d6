/* YAML as a tree that knows its lines. Every scalar stays text, so quotes change nothing. */
#pragma once

#include "suites/user/reader.h"

typedef enum { NODE_SCALAR, NODE_LIST, NODE_MAPPING } NodeKind;

typedef struct {
    NodeKind kind;
    unsigned line;
    unsigned text_line; /* where a scalar's text starts, which for a block is the next line */
    unsigned height;
    char *text;
    GPtrArray *items;    /* of a mapping: key, value, key, value */
    size_t nodes, bytes; /* with aliases expanded */
} Node;

typedef struct {
    GPtrArray *roots; /* one for each document that is not empty */
    GPtrArray *nodes; /* owns them, since an alias shares its node */
} Documents;

bool documents_parse(Documents *documents, Reader *reader, GBytes *text);
void documents_clear(Documents *documents);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Documents, documents_clear)

/* The number of a list's items or a mapping's keys; 0 for a scalar or NULL. */
unsigned node_length(const Node *node);
const Node *node_key(const Node *mapping, unsigned index);
/* A list's item, or a mapping's value. */
const Node *node_at(const Node *node, unsigned index);
/* NULL unless this is a mapping with that key. */
const Node *node_get(const Node *node, const char *key);

/* A list, or one value that stands for a list of itself. NULL is the empty list. */
unsigned node_many(const Node *node);
const Node *node_one_of_many(const Node *node, unsigned index);

/* NULL, or a key with nothing after it. */
bool node_is_blank(const Node *node);

/* These refuse a node that is something else. `what` names it in the complaint. */
bool node_is(Reader *reader, const Node *node, NodeKind kind, const char *what);
/* A mapping with no keys but these, which are separated by spaces. */
bool node_has_only(Reader *reader, const Node *node, const char *what, const char *keys);
const Node *node_require(Reader *reader, const Node *mapping, const char *what, const char *key);
/* The index of the word, whatever its case, among `words`, which are separated by spaces; or -1. */
int node_choose(Reader *reader, const Node *node, const char *what, const char *words);
/* Which of the `keys` the mapping has, or -1 for none. Refuses two, and gives -1 then. */
int node_which(Reader *reader, const Node *mapping, const char *keys, const Node **value);
