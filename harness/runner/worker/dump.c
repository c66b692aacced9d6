#include "harness/runner/worker/dump.h"

#include "backends/layer.h"
#include "reports/journal/writer.h"

#include <fenv.h>
#include <glib/gstdio.h>
#include <unistd.h>

typedef struct {
    GPtrArray *kernels;
    GString *index;
    unsigned units; /* that it has files of */
} DumpedCase;

typedef struct {
    GPtrArray *prefixes; /* for each of its cases, how the paths of its files start */
    Binary *binary;      /* NULL until it is built */
} DumpedUnit;

struct DumpLayer {
    Layer layer;
    char *folder;
    GHashTable *cases; /* of DumpedCase, by name */
    GHashTable *units; /* of DumpedUnit, by CompileUnit */
    const char *running;
    Dump added; /* by the case that is running */
    GError *failure;
};

static const char *const source_names[LANGUAGE_COUNT] = {
    [LANGUAGE_OPENCL_C] = "source.cl", [LANGUAGE_GLSL] = "source.comp",
    [LANGUAGE_SPIRV] = "source.txt",   [LANGUAGE_CUDA] = "source.cu",
    [LANGUAGE_HIP] = "source.hip",     [LANGUAGE_OPENCL_SPIRV] = "source.txt",
    [LANGUAGE_PTX] = "source.ptx",
};

static void dumped_case_free(void *data)
{
    DumpedCase *own = data;
    g_ptr_array_unref(own->kernels);
    g_string_free(own->index, true);
    g_free(own);
}

static void dumped_unit_free(void *unit)
{
    g_ptr_array_unref(((DumpedUnit *)unit)->prefixes);
    g_free(unit);
}

/* A batch's files are large and the same for all its cases, so they are linked where possible. */
static void write_file(DumpLayer *layer, const DumpedUnit *unit, const char *name,
                       const void *bytes, size_t size)
{
    g_autofree char *first = NULL;
    for (unsigned i = 0; size && !layer->failure && i < unit->prefixes->len; i++) {
        g_autofree char *path = g_strconcat(unit->prefixes->pdata[i], name, NULL);
        if (!first || link(first, path) != 0)
            g_file_set_contents(path, bytes, (gssize)size, &layer->failure);
        if (!first)
            first = g_steal_pointer(&path);
    }
}

static void write_text(DumpLayer *layer, const DumpedUnit *unit, const char *name, const char *text)
{
    write_file(layer, unit, name, text, text ? strlen(text) : 0);
}

/* A case is built again after a failure, with less of its batch. */
static bool make_case_folder(const DumpLayer *layer, const char *name, GError **error)
{
    g_autofree char *folder = g_build_filename(layer->folder, name, NULL);
    g_autofree char *earlier = g_build_filename(layer->folder, "earlier", NULL);
    for (unsigned number = 1; g_file_test(folder, G_FILE_TEST_EXISTS); number++) {
        g_autofree char *to = g_strdup_printf("%s/%s-%u", earlier, name, number);
        if (!g_file_test(to, G_FILE_TEST_EXISTS) &&
            (g_mkdir_with_parents(earlier, 0777) != 0 || g_rename(folder, to) != 0))
            return file_failed(error, "move aside", folder);
    }
    return g_mkdir(folder, 0777) == 0 || file_failed(error, "create", folder);
}

static bool has_kernel(const DumpLayer *layer, const DumpedCase *own, const Kernel *kernel)
{
    for (unsigned i = 0; !layer->running && i < own->kernels->len; i++) {
        if (strcmp(((const Kernel *)own->kernels->pdata[i])->name, kernel->name) == 0)
            return true;
    }
    return layer->running != NULL;
}

/* Says where the case's kernels are in the unit. The text is empty if it has none there. */
static char *places_in(const DumpLayer *layer, const DumpedCase *own, const CompileUnit *unit)
{
    GString *text = g_string_new(NULL);
    for (unsigned i = 0; i < unit->kernels->len; i++) {
        const Kernel *entry = unit->kernels->pdata[i];
        for (unsigned k = 0; k < (entry->sections ? entry->sections->len : 1); k++) {
            const Kernel *kernel = entry->sections ? entry->sections->pdata[k] : entry;
            if (!has_kernel(layer, own, kernel))
                continue;
            g_string_append_printf(text, "  kernel: %s\n    entry point: %s\n", kernel->name,
                                   (const char *)unit->entries->pdata[i]);
            if (entry->sections)
                g_string_append_printf(
                    text,
                    "    section: it runs when the last argument is %u. The entry "
                    "point holds %u kernels; --no-batch gives each its own.\n",
                    k, entry->sections->len);
        }
    }
    return g_string_free(text, false);
}

static void join_unit(DumpLayer *layer, const char *name, DumpedCase *own, const CompileUnit *unit,
                      DumpedUnit *dumped)
{
    g_autofree char *places = places_in(layer, own, unit);
    if (!*places || layer->failure ||
        (!own->units && !make_case_folder(layer, name, &layer->failure)))
        return;
    own->units++;
    g_autofree char *start = own->units > 1 ? g_strdup_printf("%u-", own->units) : g_strdup("");
    g_ptr_array_add(dumped->prefixes, g_strdup_printf("%s/%s/%s", layer->folder, name, start));
    g_string_append_printf(own->index, "program %u%s%s\n%s", own->units,
                           *start ? ", in the files that start with " : "", start, places);
    if (unit->spirv && unit->source)
        g_string_append(own->index,
                        "  The driver gets module.spv. The source is its readable form.\n");
    for (unsigned i = 0; i < unit->options->len; i++)
        g_string_append_printf(own->index, "  option: %s\n", (const char *)unit->options->pdata[i]);
    g_autofree char *path = g_build_filename(layer->folder, name, "index.txt", NULL);
    g_file_set_contents(path, own->index->str, -1, &layer->failure);
}

static bool ask_backend(DumpLayer *layer, const CompileUnit *unit, const DumpedUnit *dumped,
                        GError **error)
{
    if (!layer->layer.next->dump || !dumped->prefixes->len)
        return true;
    g_autoptr(GHashTable) files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    g_autoptr(GString) statistics = g_string_new(NULL);
    bool answered = layer->layer.next->dump(layer->layer.next_context, unit, dumped->binary,
                                            &(Dump){ files, statistics }, error);
    fesetenv(FE_DFL_ENV);
    GHashTableIter each;
    g_hash_table_iter_init(&each, files);
    for (void *name, *bytes; g_hash_table_iter_next(&each, &name, &bytes);)
        write_file(layer, dumped, name, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
    write_text(layer, dumped, "statistics.txt", statistics->str);
    return answered;
}

static void list(Context *context, CompileUnit *unit)
{
    DumpLayer *layer = (DumpLayer *)context;
    layer->layer.next->list(layer->layer.next_context, unit);
    if (unit->source_only)
        return;
    DumpedUnit *dumped = g_new0(DumpedUnit, 1);
    dumped->prefixes = g_ptr_array_new_with_free_func(g_free);
    g_hash_table_insert(layer->units, unit, dumped);
    GHashTableIter each;
    g_hash_table_iter_init(&each, layer->cases);
    for (void *name, *own; g_hash_table_iter_next(&each, &name, &own);) {
        if (!layer->running || strcmp(name, layer->running) == 0)
            join_unit(layer, name, own, unit, dumped);
    }
    const Native *native = ((const Kernel *)unit->kernels->pdata[0])->native;
    write_text(layer, dumped, source_names[unit->language], unit->source);
    write_text(layer, dumped, "header.h", native ? native->header : NULL);
    write_text(layer, dumped, "error.log", unit->refusal ? unit->refusal->message : NULL);
    if (unit->spirv)
        write_file(layer, dumped, "module.spv", g_bytes_get_data(unit->spirv, NULL),
                   g_bytes_get_size(unit->spirv));
}

static Binary *build(Context *context, const CompileUnit *unit, GError **error)
{
    DumpLayer *layer = (DumpLayer *)context;
    DumpedUnit *dumped = g_hash_table_lookup(layer->units, unit);
    dumped->binary = layer->layer.next->build(layer->layer.next_context, unit, error);
    if (!dumped->binary) {
        write_text(layer, dumped, "error.log", (*error)->message);
        ask_backend(layer, unit, dumped, NULL);
    }
    return dumped->binary;
}

static void dump_layer_free(void *data)
{
    DumpLayer *layer = data;
    g_free(layer->folder);
    g_hash_table_unref(layer->cases);
    g_hash_table_unref(layer->units);
    g_hash_table_unref(layer->added.files);
    g_clear_error(&layer->failure);
    g_free(layer);
}

DumpLayer *dump_attach(Device *device, const char *folder)
{
    DumpLayer *layer = g_new0(DumpLayer, 1);
    layer_push(device, &layer->layer, dump_layer_free);
    layer->layer.backend.list = list;
    layer->layer.backend.build = build;
    layer->folder = g_strdup(folder);
    layer->cases = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, dumped_case_free);
    layer->units = g_hash_table_new_full(NULL, NULL, NULL, dumped_unit_free);
    layer->added.files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    return layer;
}

void dump_begin(DumpLayer *layer)
{
    layer->running = NULL;
    g_hash_table_remove_all(layer->cases);
    g_hash_table_remove_all(layer->units);
}

void dump_add_case(DumpLayer *layer, const char *name, GPtrArray *kernels)
{
    DumpedCase own = { kernels, g_string_new(NULL) };
    g_string_printf(own.index, "case: %s\n", name);
    g_hash_table_insert(layer->cases, (char *)name, g_memdup2(&own, sizeof own));
}

Dump *dump_enter_case(DumpLayer *layer, const char *name)
{
    layer->running = name;
    return &layer->added;
}

void dump_leave_case(DumpLayer *layer)
{
    g_autofree char *folder = g_build_filename(layer->folder, layer->running, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, layer->added.files);
    for (void *name, *bytes; !layer->failure && g_hash_table_iter_next(&each, &name, &bytes);) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        /* A case that launches nothing has no folder yet. */
        g_mkdir(folder, 0777);
        g_file_set_contents(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                            &layer->failure);
    }
    g_hash_table_remove_all(layer->added.files);
}

bool dump_binaries(DumpLayer *layer, GError **error)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, layer->units);
    for (void *unit, *dumped; g_hash_table_iter_next(&each, &unit, &dumped);) {
        if (!ask_backend(layer, unit, dumped, error))
            return false;
    }
    return true;
}

const char *dump_failure(const DumpLayer *layer)
{
    return layer->failure ? layer->failure->message : NULL;
}
