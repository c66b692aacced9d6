#include "reports/journal/background.h"

#include <zlib.h>

/* A block is packed once it is full, or once it has waited so long, since a run may be killed. Even
 * text that does not compress then fits in a line of the journal. */
enum { FULL_BLOCK = 256 << 10, LARGEST_BLOCK = 2 * FULL_BLOCK, LONGEST_WAIT = 5 * G_USEC_PER_SEC };

typedef struct {
    GString *lines; /* a JSON object for each case; allocated once, at its largest size */
    gint64 started; /* when the first of them came */
} OpenBlock;

struct Backgrounds {
    GHashTable *blocks; /* by device */
    GPtrArray *packed;
};

static void block_free(void *block)
{
    g_string_free(((OpenBlock *)block)->lines, true);
    g_free(block);
}

Backgrounds *backgrounds_new(void)
{
    Backgrounds backgrounds = { g_hash_table_new_full(g_str_hash, g_str_equal, g_free, block_free),
                                record_list_new() };
    return g_memdup2(&backgrounds, sizeof backgrounds);
}

void backgrounds_free(Backgrounds *backgrounds)
{
    g_hash_table_unref(backgrounds->blocks);
    g_ptr_array_unref(backgrounds->packed);
    g_free(backgrounds);
}

/* Leaves `lines` empty. */
static void pack(Backgrounds *backgrounds, const char *device, GString *lines)
{
    uLongf size = compressBound(lines->len);
    g_autofree Bytef *bytes = g_malloc(size);
    if (compress(bytes, &size, (const Bytef *)lines->str, lines->len) != Z_OK)
        g_error("there is no memory to compress %zu bytes", lines->len);
    BackgroundRecord *record = record_new(&background_record_type);
    field_set(&record->device, device);
    field_take(&record->zlib, g_base64_encode(bytes, size));
    g_ptr_array_add(backgrounds->packed, record);
    g_string_truncate(lines, 0);
}

static bool keeps_kernel(const CaseRecord *record)
{
    return status_is_bad(record->status) || record->deviates;
}

void background_remove(CaseRecord *record)
{
    if (!keeps_kernel(record))
        field_set(&record->kernel, NULL);
    field_set(&record->build_log, NULL);
    g_clear_pointer(&record->sample, record_free);
}

void backgrounds_take(Backgrounds *backgrounds, CaseRecord *record)
{
    const char *kernel = keeps_kernel(record) ? "" : record->kernel;
    g_autoptr(json_t) json =
        json_pack("{ss ss* ss* so*}", "case", record->name, "kernel", *kernel ? kernel : NULL,
                  "build_log", *record->build_log ? record->build_log : NULL, "sample",
                  record->sample ? record_to_json(record->sample) : NULL);
    background_remove(record);
    if (json_object_size(json) <= 1)
        return;
    OpenBlock *block = g_hash_table_lookup(backgrounds->blocks, record->device);
    if (!block) {
        block = g_memdup2(&(OpenBlock){ g_string_sized_new(LARGEST_BLOCK - 1) }, sizeof *block);
        g_hash_table_insert(backgrounds->blocks, g_strdup(record->device), block);
    }
    if (!block->lines->len)
        block->started = g_get_monotonic_time();
    g_autofree char *line = json_dumps(json, JSON_COMPACT);
    g_string_append_c(g_string_append(block->lines, line), '\n');
    if (block->lines->len >= FULL_BLOCK)
        pack(backgrounds, record->device, block->lines);
}

GPtrArray *backgrounds_pack(Backgrounds *backgrounds, bool all)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, backgrounds->blocks);
    for (void *device, *value; g_hash_table_iter_next(&each, &device, &value);) {
        const OpenBlock *block = value;
        if (block->lines->len && (all || g_get_monotonic_time() - block->started > LONGEST_WAIT))
            pack(backgrounds, device, block->lines);
    }
    GPtrArray *packed = backgrounds->packed;
    backgrounds->packed = record_list_new();
    return packed;
}

/* Where a case's line is. */
typedef struct {
    const CaseSummary *block;
    size_t offset;
} Place;

/* Only one block is unpacked at a time, since a small journal can unpack to gigabytes. */
struct BackgroundIndex {
    GHashTable *places; /* by the case's name */
    const CaseSummary *unpacked;
    char text[LARGEST_BLOCK + 1];
};

/* The text is empty if the block is damaged. */
static const char *unpack(BackgroundIndex *index, const CaseSummary *block)
{
    if (index->unpacked == block)
        return index->text;
    BackgroundRecord *record = summary_background(block);
    size_t packed_size;
    g_autofree Bytef *packed = g_base64_decode(record->zlib, &packed_size);
    record_free(record);
    uLongf size = LARGEST_BLOCK;
    bool is_whole = uncompress((Bytef *)index->text, &size, packed, packed_size) == Z_OK;
    index->text[is_whole ? size : 0] = '\0';
    index->unpacked = block;
    return index->text;
}

static json_t *parse_line(const char *line)
{
    return json_loadb(line, strcspn(line, "\n"), 0, NULL);
}

BackgroundIndex *background_index_new(const Journal *journal, const char *device)
{
    BackgroundIndex *index = g_new0(BackgroundIndex, 1);
    index->places = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    for (unsigned i = 0; i < journal->backgrounds->len; i++) {
        const CaseSummary *block = &g_array_index(journal->backgrounds, CaseSummary, i);
        const char *text = strcmp(block->device, device) == 0 ? unpack(index, block) : "";
        for (const char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
            g_autoptr(json_t) json = parse_line(line);
            const CaseSummary *result = journal_find(journal, device, member_text(json, "case"));
            Place place = { block, (size_t)(line - text) };
            if (result)
                g_hash_table_insert(index->places, (char *)result->name,
                                    g_memdup2(&place, sizeof place));
        }
    }
    return index;
}

void background_index_free(BackgroundIndex *index)
{
    g_hash_table_unref(index->places);
    g_free(index);
}

CaseRecord *background_index_read(BackgroundIndex *index, const char *name)
{
    const Place *place = g_hash_table_lookup(index->places, name);
    g_autoptr(json_t) json = place ? parse_line(unpack(index, place->block) + place->offset) : NULL;
    return record_from_json(&case_record_type, json);
}
