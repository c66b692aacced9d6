#include "suites/user/document.h"

#include <yaml.h>

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_parser_t, yaml_parser_delete)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(yaml_event_t, yaml_event_delete)

typedef struct {
    CaseReader *reader;
    Documents *documents;
    GBytes *text;
    yaml_parser_t *parser;
    GHashTable *anchors;
    size_t nodes, bytes;
} DocumentBuilder;

static const char *const kind_names[] = { "a single value", "a list", "a mapping of keys" };

static void node_free(void *data)
{
    YamlNode *node = data;
    g_free(node->text);
    g_clear_pointer(&node->items, g_ptr_array_unref);
    g_free(node);
}

void documents_clear(Documents *documents)
{
    g_clear_pointer(&documents->roots, g_ptr_array_unref);
    g_clear_pointer(&documents->nodes, g_ptr_array_unref);
}

static bool next_event(DocumentBuilder *builder, yaml_event_t *event)
{
    const yaml_parser_t *parser = builder->parser;
    if (yaml_parser_parse(builder->parser, event))
        return true;
    size_t size;
    const char *text = g_bytes_get_data(builder->text, &size);
    if (parser->error == YAML_READER_ERROR) {
        unsigned line = 1;
        for (size_t i = 0; i < MIN(size, parser->problem_offset); i++)
            line += text[i] == '\n';
        return refuse(builder->reader, line, "%s; save the file as UTF-8", parser->problem);
    }
    unsigned line = (unsigned)parser->problem_mark.line + 1;
    const char *hint = memmem(text, size, "\xc2\xa0", 2) ? "; the file has no-break spaces"
                       : memmem(text, size, "\n\t", 2)   ? "; indent with spaces, not tabs"
                                                         : "";
    if (!parser->context)
        return refuse(builder->reader, line, "not valid YAML: %s%s",
                      parser->problem ? parser->problem : "out of memory", hint);
    return refuse(builder->reader, line, "not valid YAML: %s (%s, from line %zu)%s",
                  parser->problem, parser->context, parser->context_mark.line + 1, hint);
}

static bool count_expansion(DocumentBuilder *builder, const YamlNode *node, unsigned line,
                            unsigned depth)
{
    builder->nodes += node->nodes;
    builder->bytes += node->bytes;
    if (depth + node->height > CASE_MAX_DEPTH)
        return refuse(builder->reader, line, "nested deeper than the limit of %d", CASE_MAX_DEPTH);
    return (builder->nodes <= CASE_MAX_NODES && builder->bytes <= CASE_MAX_EXPANDED_BYTES) ||
           refuse(builder->reader, line,
                  "with aliases expanded, the file passes the limit of %d values or %d MiB; keep "
                  "large arrays in .npy files",
                  CASE_MAX_NODES, CASE_MAX_EXPANDED_BYTES >> 20);
}

static bool add_entry(CaseReader *reader, YamlNode *mapping, const YamlNode *key,
                      const YamlNode *value)
{
    if (node_length(mapping) == CASE_MAX_KEYS)
        return refuse(reader, key->line, "more than the limit of %d keys", CASE_MAX_KEYS);
    g_ptr_array_add(mapping->items, (void *)key);
    g_ptr_array_add(mapping->items, (void *)value);
    return true;
}

/* Refuses a repeated key, which YAML readers usually let replace the first, and expands <<. */
static bool settle_keys(CaseReader *reader, YamlNode *mapping)
{
    g_autoptr(GPtrArray) written = g_steal_pointer(&mapping->items);
    mapping->items = g_ptr_array_new();
    const YamlNode *merged = NULL;
    for (unsigned i = 0; i < written->len; i += 2) {
        const YamlNode *key = written->pdata[i], *value = written->pdata[i + 1];
        if (!node_is(reader, key, NODE_SCALAR, "a key"))
            return false;
        bool merges = strcmp(key->text, "<<") == 0;
        const YamlNode *earlier = merges ? merged : node_get(mapping, key->text);
        if (earlier)
            return refuse(reader, key->line, "duplicate key '%.80s'; it has a value on line %u",
                          key->text, earlier->line);
        if (merges)
            merged = value;
        else if (!add_entry(reader, mapping, key, value))
            return false;
    }
    for (unsigned i = 0; i < node_many(merged); i++) {
        const YamlNode *from = node_one_of_many(merged, i);
        if (!node_is(reader, from, NODE_MAPPING, "what << merges"))
            return false;
        for (unsigned k = 0; k < node_length(from); k++) {
            if (!node_get(mapping, node_key(from, k)->text) &&
                !add_entry(reader, mapping, node_key(from, k), node_at(from, k)))
                return false;
        }
    }
    return true;
}

static YamlNode *build_node(DocumentBuilder *builder, const yaml_event_t *event, unsigned depth);

static bool build_items(DocumentBuilder *builder, YamlNode *node, unsigned depth)
{
    node->items = g_ptr_array_new();
    for (;;) {
        g_auto(yaml_event_t) event = { 0 };
        if (!next_event(builder, &event))
            return false;
        if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT)
            return node->kind == NODE_LIST || settle_keys(builder->reader, node);
        YamlNode *item = build_node(builder, &event, depth + 1);
        if (!item)
            return false;
        g_ptr_array_add(node->items, item);
        node->nodes += item->nodes;
        node->bytes += item->bytes;
        node->height = MAX(node->height, item->height + 1);
    }
}

static bool is_standard_tag(const yaml_char_t *tag)
{
    static const char *const standard[] = { YAML_STR_TAG,  YAML_INT_TAG, YAML_FLOAT_TAG,
                                            YAML_BOOL_TAG, YAML_SEQ_TAG, YAML_MAP_TAG,
                                            "!",           NULL };
    return !tag || g_strv_contains(standard, (const char *)tag);
}

static YamlNode *follow_alias(DocumentBuilder *builder, const char *anchor, unsigned line,
                              unsigned depth)
{
    /* An anchor is known only once its node is complete, so there are no cycles. */
    YamlNode *node = g_hash_table_lookup(builder->anchors, anchor);
    if (!node)
        refuse(builder->reader, line, "no anchor &%.80s is complete before this alias", anchor);
    return node && count_expansion(builder, node, line, depth) ? node : NULL;
}

static YamlNode *build_node(DocumentBuilder *builder, const yaml_event_t *event, unsigned depth)
{
    CaseReader *reader = builder->reader;
    unsigned line = (unsigned)event->start_mark.line + 1;
    if (event->type == YAML_ALIAS_EVENT)
        return follow_alias(builder, (const char *)event->data.alias.anchor, line, depth);

    YamlNode *node =
        g_memdup2(&(YamlNode){ .line = line, .text_line = line, .nodes = 1 }, sizeof(YamlNode));
    g_ptr_array_add(builder->documents->nodes, node);
    const yaml_char_t *anchor, *tag;
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = event->data.scalar.anchor;
        tag = event->data.scalar.tag;
        node->bytes = event->data.scalar.length;
        node->text = g_strndup((const char *)event->data.scalar.value, node->bytes);
        node->text_line += event->data.scalar.style >= YAML_LITERAL_SCALAR_STYLE;
        if (strlen(node->text) != node->bytes)
            refuse(reader, line, "a value holds a NUL character");
    } else {
        bool is_list = event->type == YAML_SEQUENCE_START_EVENT;
        anchor = is_list ? event->data.sequence_start.anchor : event->data.mapping_start.anchor;
        tag = is_list ? event->data.sequence_start.tag : event->data.mapping_start.tag;
        node->kind = is_list ? NODE_LIST : NODE_MAPPING;
        node->height = 1;
    }
    if (!is_standard_tag(tag))
        refuse(reader, line, "the tag '%.80s' is not supported; write plain values", tag);
    if (reader->error || !count_expansion(builder, node, line, depth) ||
        (node->kind != NODE_SCALAR && !build_items(builder, node, depth)))
        return NULL;
    if (anchor)
        g_hash_table_insert(builder->anchors, g_strdup((const char *)anchor), node);
    return node;
}

bool documents_parse(Documents *documents, CaseReader *reader, GBytes *text)
{
    *documents = (Documents){ g_ptr_array_new(), g_ptr_array_new_with_free_func(node_free) };
    g_auto(yaml_parser_t) parser;
    yaml_parser_initialize(&parser);
    size_t size;
    const unsigned char *bytes = g_bytes_get_data(text, &size);
    yaml_parser_set_input_string(&parser, size ? bytes : (const unsigned char *)"", size);
    g_autoptr(GHashTable) anchors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    DocumentBuilder builder = { reader, documents, text, &parser, anchors };

    for (;;) {
        g_auto(yaml_event_t) event = { 0 };
        if (!next_event(&builder, &event))
            return false;
        if (event.type == YAML_STREAM_END_EVENT)
            return true;
        if (event.type == YAML_DOCUMENT_END_EVENT)
            g_hash_table_remove_all(anchors);
        if (event.type <= YAML_DOCUMENT_END_EVENT)
            continue;
        YamlNode *root = build_node(&builder, &event, 0);
        if (!root)
            return false;
        if (!node_is_blank(root))
            g_ptr_array_add(documents->roots, root);
    }
}

unsigned node_length(const YamlNode *node)
{
    return !node || !node->items ? 0 : node->items->len / (node->kind == NODE_MAPPING ? 2 : 1);
}

const YamlNode *node_key(const YamlNode *mapping, unsigned index)
{
    return mapping->items->pdata[(size_t)2 * index];
}

const YamlNode *node_at(const YamlNode *node, unsigned index)
{
    return node->items->pdata[node->kind == NODE_MAPPING ? 2 * index + 1 : index];
}

const YamlNode *node_get(const YamlNode *node, const char *key)
{
    for (unsigned i = 0; i < node_length(node) && node->kind == NODE_MAPPING; i++) {
        if (strcmp(node_key(node, i)->text, key) == 0)
            return node_at(node, i);
    }
    return NULL;
}

unsigned node_many(const YamlNode *node)
{
    return node && node->kind != NODE_LIST ? 1 : node_length(node);
}

const YamlNode *node_one_of_many(const YamlNode *node, unsigned index)
{
    return node && node->kind == NODE_LIST ? node_at(node, index) : node;
}

bool node_is_blank(const YamlNode *node)
{
    return !node || (node->kind == NODE_SCALAR && !*node->text);
}

bool node_is(CaseReader *reader, const YamlNode *node, YamlNodeKind kind, const char *what)
{
    if (!node)
        return false;
    if (node_is_blank(node))
        return refuse(reader, node->line, "%s is empty; it must be %s", what, kind_names[kind]);
    return node->kind == kind || refuse(reader, node->line, "%s must be %s, not %s", what,
                                        kind_names[kind], kind_names[node->kind]);
}

bool node_has_only(CaseReader *reader, const YamlNode *node, const char *what, const char *keys)
{
    if (!node_is(reader, node, NODE_MAPPING, what))
        return false;
    g_auto(GStrv) valid = g_strsplit(keys, " ", -1);
    for (unsigned i = 0; i < node_length(node); i++) {
        const YamlNode *key = node_key(node, i);
        if (strchr(key->text, ')'))
            return refuse(reader, key->line, "within { }, a comma ends a value; quote the formula");
        if (!g_strv_contains((const char *const *)valid, key->text))
            return refuse_word(reader, key->line, "key", key->text, (const char *const *)valid);
    }
    return true;
}

const YamlNode *node_require(CaseReader *reader, const YamlNode *mapping, const char *what,
                             const char *key)
{
    const YamlNode *value = node_get(mapping, key);
    if (!value)
        refuse(reader, mapping->line, "%s has no '%s'", what, key);
    return value;
}

int node_choose(CaseReader *reader, const YamlNode *node, const char *what, const char *words)
{
    if (!node_is(reader, node, NODE_SCALAR, what))
        return -1;
    g_auto(GStrv) valid = g_strsplit(words, " ", -1);
    for (int i = 0; valid[i]; i++) {
        if (g_ascii_strcasecmp(valid[i], node->text) == 0)
            return i;
    }
    refuse_word(reader, node->line, what, node->text, (const char *const *)valid);
    return -1;
}

int node_which(CaseReader *reader, const YamlNode *mapping, const char *keys,
               const YamlNode **value)
{
    g_auto(GStrv) valid = g_strsplit(keys, " ", -1);
    int found = -1;
    for (int i = 0; valid[i]; i++) {
        const YamlNode *each = node_get(mapping, valid[i]);
        if (each && found >= 0) {
            refuse(reader, each->line, "give '%s' or '%s', not both", valid[found], valid[i]);
            return -1;
        }
        if (each) {
            found = i;
            *value = each;
        }
    }
    return found;
}
