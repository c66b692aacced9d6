/* YAML as a tree that knows its lines. Every scalar stays text, so quotes change nothing. */
#pragma once

#include "suites/user/reader.h"

typedef enum { NODE_SCALAR, NODE_LIST, NODE_MAPPING } YamlNodeKind;

typedef struct {
    YamlNodeKind kind;
    unsigned line;
    unsigned text_line; /* where a scalar's text starts, which for a block is the next line */
    unsigned height;
    char *text;
    GPtrArray *items;    /* of a mapping: key, value, key, value */
    size_t nodes, bytes; /* with aliases expanded */
} YamlNode;

typedef struct {
    GPtrArray *roots; /* one for each document that is not empty */
    GPtrArray *nodes; /* owns them, since an alias shares its node */
} Documents;

bool documents_parse(Documents *documents, CaseReader *reader, GBytes *text);
void documents_clear(Documents *documents);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Documents, documents_clear)

/* The number of a list's items or a mapping's keys; 0 for a scalar or NULL. */
unsigned node_length(const YamlNode *node);
const YamlNode *node_key(const YamlNode *mapping, unsigned index);
/* A list's item, or a mapping's value. */
const YamlNode *node_at(const YamlNode *node, unsigned index);
/* NULL unless this is a mapping with that key. */
const YamlNode *node_get(const YamlNode *node, const char *key);

/* These read a list, or a single value as a list of one. NULL is the empty list. */
unsigned node_many(const YamlNode *node);
const YamlNode *node_one_of_many(const YamlNode *node, unsigned index);

/* True for NULL, and for a key with nothing after it. */
bool node_is_blank(const YamlNode *node);

/* These refuse a node that is something else. `what` names the node in the message. */
bool node_is(CaseReader *reader, const YamlNode *node, YamlNodeKind kind, const char *what);
/* A mapping with no keys but these, which are separated by spaces. */
bool node_has_only(CaseReader *reader, const YamlNode *node, const char *what, const char *keys);
const YamlNode *node_require(CaseReader *reader, const YamlNode *mapping, const char *what,
                             const char *key);
/* The index of the word, whatever its case, among `words`, which are separated by spaces; or -1. */
int node_choose(CaseReader *reader, const YamlNode *node, const char *what, const char *words);
/* Returns which of the `keys` the mapping has, or -1 for none. A mapping with two of them is
 * refused, and gives -1. */
int node_which(CaseReader *reader, const YamlNode *mapping, const char *keys,
               const YamlNode **value);
