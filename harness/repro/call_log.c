#include "harness/repro/call_log.h"

#include "harness/repro/unit_record.h"

#include <errno.h>
#include <unistd.h>

/* A Backend's callbacks have no room for state of ours, and a worker has one device. */
static struct {
    Device *device;
    const Backend *real;
    Backend recording;
    FILE *events, *data;
    int failure; /* the first errno */
    off_t kept;  /* bytes of data that are never taken back */
    bool running;
    GHashTable *numbers; /* of each Memory and Binary */
    unsigned memories;   /* that are allocated */
    json_int_t next_number;
    json_t *builds;   /* the event of each binary that is alive, by its number */
    json_int_t saved; /* the number of the binary that was saved last */
    TapeReader *reader;
    void *reader_context;
} tape;

static void check_io(bool succeeded)
{
    if (!succeeded && !tape.failure)
        tape.failure = errno ? errno : EIO;
}

void tape_write(json_t *event)
{
    if (tape.running)
        check_io(fflush(tape.data) == 0 && json_dumpf(event, tape.events, JSON_COMPACT) == 0 &&
                 fputc('\n', tape.events) != EOF && fflush(tape.events) == 0);
    json_decref(event);
}

json_t *tape_store(const void *bytes, size_t size)
{
    if (!tape.running)
        return json_null();
    /* Aligned, so that the reader can take elements from where they lie. */
    off_t start = (ftello(tape.data) + 7) / 8 * 8;
    check_io(fseeko(tape.data, start, SEEK_SET) == 0 &&
             (!size || fwrite(bytes, size, 1, tape.data) == 1));
    return json_pack("[II]", (json_int_t)start, (json_int_t)size);
}

void tape_keep(void)
{
    if (tape.running)
        tape.kept = ftello(tape.data);
}

json_int_t tape_memory_number(const Memory *memory)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(tape.numbers, memory));
}

static json_int_t binary_number(const Binary *binary)
{
    return GPOINTER_TO_INT(g_hash_table_lookup(tape.numbers, binary));
}

void tape_on_read(TapeReader *reader, void *context)
{
    tape.reader = reader;
    tape.reader_context = context;
}

/* Marks the last event as one whose call failed. */
static bool conclude(bool succeeded)
{
    if (!succeeded) {
        tape_write(json_pack("{ss}", "do", "failed"));
        tape_keep();
    }
    return succeeded;
}

static Binary *build(Context *context, const CompileUnit *unit, GError **error)
{
    json_int_t number = ++tape.next_number;
    g_autoptr(json_t) event = json_pack("{ss sI so}", "do", "build", "program", number, "listing",
                                        unit_record(tape.device, unit));
    tape_write(json_incref(event));
    Binary *binary = tape.real->build(context, unit, error);
    if (conclude(binary != NULL)) {
        g_autofree char *key = g_strdup_printf("%" JSON_INTEGER_FORMAT, number);
        g_hash_table_insert(tape.numbers, binary, GINT_TO_POINTER(number));
        json_object_set(tape.builds, key, event);
    }
    return binary;
}

static void free_binary(Context *context, Binary *binary)
{
    g_autofree char *key = g_strdup_printf("%" JSON_INTEGER_FORMAT, binary_number(binary));
    json_object_del(tape.builds, key);
    g_hash_table_remove(tape.numbers, binary);
    tape.real->free_binary(context, binary);
}

static GBytes *save(Context *context, const CompileUnit *unit, Binary *binary, bool as_ptx,
                    GError **error)
{
    tape.saved = binary_number(binary);
    tape_write(json_pack("{ss sI sb}", "do", "reload", "program", tape.saved, "as_ptx", as_ptx));
    GBytes *saved = tape.real->save(context, unit, binary, as_ptx, error);
    conclude(saved != NULL);
    return saved;
}

static Binary *load(Context *context, const CompileUnit *unit, GBytes *saved, GError **error)
{
    Binary *binary = tape.real->load(context, unit, saved, error);
    if (conclude(binary != NULL))
        g_hash_table_insert(tape.numbers, binary, GINT_TO_POINTER(tape.saved));
    return binary;
}

/* Takes the event. */
static void announce_memory(json_t *event)
{
    if (tape.running && !tape.memories) {
        check_io(fseeko(tape.data, tape.kept, SEEK_SET) == 0);
        tape_write(json_pack("{ss}", "do", "episode"));
    }
    json_object_set_new(event, "memory", json_integer(++tape.next_number));
    tape_write(event);
}

static Memory *register_memory(Memory *memory)
{
    if (conclude(memory != NULL)) {
        g_hash_table_insert(tape.numbers, memory, GINT_TO_POINTER(tape.next_number));
        tape.memories++;
    }
    return memory;
}

static Memory *allocate(Context *context, size_t bytes, GError **error)
{
    announce_memory(json_pack("{ss sI}", "do", "allocate", "bytes", (json_int_t)bytes));
    return register_memory(tape.real->allocate(context, bytes, error));
}

static Memory *allocate_image(Context *context, ImageShape shape, GError **error)
{
    announce_memory(json_pack("{ss si si si}", "do", "allocate", "width", shape.width, "height",
                              shape.height, "texels", shape.texels));
    return register_memory(tape.real->allocate_image(context, shape, error));
}

static void free_memory(Context *context, Memory *memory)
{
    tape_write(json_pack("{ss sI}", "do", "free", "memory", tape_memory_number(memory)));
    tape.memories -= g_hash_table_remove(tape.numbers, memory);
    tape.real->free_memory(context, memory);
}

/* `place` is a buffer's offset or an image's pitch. `from` is NULL for a read. */
static void write_transfer(const Memory *memory, size_t place, const void *from, size_t bytes)
{
    tape_write(json_pack("{ss sI sI sI so*}", "do", from ? "write" : "read", "memory",
                         tape_memory_number(memory), "place", (json_int_t)place, "bytes",
                         (json_int_t)bytes, "data", from ? tape_store(from, bytes) : NULL));
}

static bool write_memory(Context *context, Memory *memory, size_t offset, const void *from,
                         size_t bytes, GError **error)
{
    write_transfer(memory, offset, from, bytes);
    return conclude(tape.real->write(context, memory, offset, from, bytes, error));
}

static bool read_memory(Context *context, Memory *memory, size_t offset, void *to, size_t bytes,
                        GError **error)
{
    write_transfer(memory, offset, NULL, bytes);
    if (!conclude(tape.real->read(context, memory, offset, to, bytes, error)))
        return false;
    if (tape.reader)
        tape.reader(tape.reader_context, memory, offset, to, bytes);
    return true;
}

static bool transfer_image(Context *context, Memory *image, ImageShape shape, void *host,
                           size_t pitch, bool to_device, GError **error)
{
    write_transfer(image, pitch, to_device ? host : NULL, pitch * shape.height);
    return conclude(
        tape.real->transfer_image(context, image, shape, host, pitch, to_device, error));
}

static bool dispatch_kernel(Context *context, Binary *binary, const Dispatch *dispatch,
                            GError **error)
{
    const Kernel *kernel = dispatch->kernel;
    json_t *values = json_array(), *measured = json_array();
    for (unsigned i = 0; i < kernel->params->len; i++) {
        const Param *param = kernel_param(kernel, i);
        const Value *value = &dispatch->values[i];
        json_array_append_new(measured, json_boolean(value->is_measured));
        json_array_append_new(
            values,
            param_is_value(param)
                ? tape_store(value->bytes, param->kind == PARAM_SCALAR ? 8 : param_size(param))
                : json_integer(tape_memory_number(value->memory)));
    }
    const uint32_t *groups = dispatch->groups;
    tape_write(json_pack("{ss sI si s[III] si so so}", "do", "launch", "program",
                         binary_number(binary), "entry", dispatch->entry, "groups",
                         (json_int_t)groups[0], (json_int_t)groups[1], (json_int_t)groups[2],
                         "dimensions", dispatch->dimensions, "values", values, "measured",
                         measured));
    return conclude(tape.real->dispatch(context, binary, dispatch, error));
}

static void take_over(Device *device)
{
    tape.device = device;
    tape.real = device->backend;
    tape.numbers = g_hash_table_new(NULL, NULL);
    tape.builds = json_object();
    Backend *recording = &tape.recording;
    *recording = *tape.real;
    recording->build = build;
    recording->free_binary = free_binary;
    recording->save = save;
    recording->load = load;
    recording->allocate = allocate;
    recording->free_memory = free_memory;
    recording->write = write_memory;
    recording->read = read_memory;
    recording->dispatch = dispatch_kernel;
    recording->allocate_image = allocate_image;
    recording->transfer_image = transfer_image;
    device->backend = recording;
}

bool tape_start(Device *device, const char *path, GError **error)
{
    if (!tape.real)
        take_over(device);
    g_autofree char *data_path = g_strconcat(path, ".data", NULL);
    tape.failure = 0;
    tape.kept = 0;
    check_io((tape.events = fopen(path, "we")) && (tape.data = fopen(data_path, "we")));
    if (tape.failure)
        return tape_finish(error);
    tape.running = true;
    const char *number;
    json_t *event;
    json_object_foreach(tape.builds, number, event) {
        tape_write(json_incref(event));
    }
    return true;
}

void tape_stop(void)
{
    tape.running = false;
}

bool tape_is_running(void)
{
    return tape.running;
}

bool tape_finish(GError **error)
{
    tape_stop();
    check_io(!tape.data || fclose(g_steal_pointer(&tape.data)) == 0);
    check_io(!tape.events || fclose(g_steal_pointer(&tape.events)) == 0);
    if (tape.failure)
        g_set_error(error, G_FILE_ERROR, g_file_error_from_errno(tape.failure),
                    "cannot record the case in %s: %s", g_get_tmp_dir(), g_strerror(tape.failure));
    return !tape.failure;
}
