#include "harness/selftest/faulty.h"

#include "harness/selftest/rewrite.h"

/* A backend's callbacks carry only the real context, so the rest is here. */
static struct {
    Backend backend;
    Victim victim;
    const Fault *fault;
    GHashTable *fitted; /* the kernels that the fault fits */
    bool has_struck;
} faulty;

void fault_strike(void)
{
    if (!faulty.has_struck)
        g_printerr(FAULT_STRUCK "\n");
    faulty.has_struck = true;
}

bool launch_really(const Launch *launch)
{
    const Victim *victim = launch->victim;
    return victim->backend->dispatch(victim->context, launch->binary, &launch->dispatch,
                                     launch->error);
}

bool launch_unless(bool is_lost, const Launch *launch)
{
    if (is_lost)
        fault_strike();
    return is_lost || launch_really(launch);
}

size_t launch_buffer_bytes(const Launch *launch, unsigned param)
{
    void *size = g_hash_table_lookup(launch->victim->sizes, launch->dispatch.values[param].memory);
    return GPOINTER_TO_SIZE(size) - (size_t)2 * BUFFER_GUARD;
}

GByteArray *launch_read(const Launch *launch, unsigned param)
{
    const Victim *victim = launch->victim;
    g_autoptr(GByteArray) bytes =
        g_byte_array_set_size(g_byte_array_new(), launch_buffer_bytes(launch, param));
    if (bytes->len && !victim->backend->read(victim->context, launch->dispatch.values[param].memory,
                                             BUFFER_GUARD, bytes->data, bytes->len, launch->error))
        return NULL;
    return g_steal_pointer(&bytes);
}

bool launch_write(const Launch *launch, unsigned param, ptrdiff_t offset, const void *from,
                  size_t bytes)
{
    const Victim *victim = launch->victim;
    return victim->backend->write(victim->context, launch->dispatch.values[param].memory,
                                  (size_t)(BUFFER_GUARD + offset), from, bytes, launch->error);
}

/* The kernels were made for this build alone, so they are rewritten in place. */
static void faulty_list(Context *context, CompileUnit *unit)
{
    const Fault *fault = faulty.fault;
    for (unsigned i = 0; i < unit->kernels->len; i++) {
        Kernel *kernel = unit->kernels->pdata[i];
        /* A kernel that has been freed may have had this address. */
        g_hash_table_remove(faulty.fitted, kernel);
        if ((!fault->fits || fault->fits(kernel)) &&
            (!fault_rewrites(fault) || rewrite_kernel(fault, &faulty.victim, kernel)))
            g_hash_table_add(faulty.fitted, kernel);
    }
    faulty.victim.backend->list(context, unit);
}

static Binary *faulty_build(Context *context, const CompileUnit *unit, GError **error)
{
    if (!g_hash_table_size(faulty.fitted)) {
        skip_because(error, FAULT_FITS_NOTHING);
        return NULL;
    }
    Binary *binary = faulty.fault->build ? faulty.fault->build(&faulty.victim, unit, error)
                                         : faulty.victim.backend->build(context, unit, error);
    faulty.victim.has_refused |= !binary;
    return binary;
}

static Binary *faulty_load(Context *context, const CompileUnit *unit, GBytes *saved, GError **error)
{
    faulty.victim.has_loaded = true;
    return faulty.victim.backend->load(context, unit, saved, error);
}

static bool faulty_dispatch(Context *context G_GNUC_UNUSED, Binary *binary,
                            const Dispatch *dispatch, GError **error)
{
    const Fault *fault = faulty.fault;
    Launch launch = { &faulty.victim, binary, *dispatch, error };
    faulty.victim.launches++;
    bool fits = g_hash_table_contains(faulty.fitted, dispatch->kernel);
    if (fits && fault_rewrites(fault))
        fault_strike();
    return fits && fault->launch ? fault->launch(&launch) : launch_really(&launch);
}

static Memory *faulty_allocate(Context *context, size_t bytes, GError **error)
{
    Memory *memory = faulty.victim.backend->allocate(context, bytes, error);
    g_hash_table_insert(faulty.victim.sizes, memory, GSIZE_TO_POINTER(bytes));
    return memory;
}

static bool faulty_write(Context *context, Memory *memory, size_t offset, const void *from,
                         size_t bytes, GError **error)
{
    faulty.fault->before_write(&bytes);
    return faulty.victim.backend->write(context, memory, offset, from, bytes, error);
}

static bool faulty_transfer(Context *context, Memory *image, ImageShape shape, void *host,
                            size_t pitch, bool to_device, GError **error)
{
    ImageTransfer transfer = { image, shape, pitch, to_device };
    faulty.fault->before_transfer(&transfer);
    return faulty.victim.backend->transfer_image(context, image, transfer.shape, host,
                                                 transfer.pitch, to_device, error);
}

static const Fault *fault_named(const char *name)
{
    const GPtrArray *all = faults_all();
    for (unsigned i = 0; i < all->len; i++) {
        if (strcmp(((const Fault *)all->pdata[i])->name, name) == 0)
            return all->pdata[i];
    }
    return NULL;
}

json_t *worker_plant(Worker *worker, const json_t *request, GError **error)
{
    Device *device = worker->device;
    const char *name = record_text(request, "fault");
    g_clear_pointer(&worker->program, program_free);
    if (!faulty.fitted) {
        faulty.victim = (Victim){ device->backend, device->context, device->info,
                                  g_hash_table_new(NULL, NULL) };
        faulty.fitted = g_hash_table_new(NULL, NULL);
    }
    g_hash_table_remove_all(faulty.fitted);
    g_hash_table_remove_all(faulty.victim.sizes);
    faulty.victim.launches = 0;
    faulty.has_struck = faulty.victim.has_refused = faulty.victim.has_loaded = false;
    device->backend = faulty.victim.backend;
    if (!*name)
        return json_object();

    const Fault *fault = faulty.fault = fault_named(name);
    if (!fault) {
        g_set_error(error, BACKEND_ERROR, BACKEND_ERROR_CALL, "the worker knows no fault %s", name);
        return NULL;
    }
    faulty.backend = *faulty.victim.backend;
    faulty.backend.list = faulty_list;
    faulty.backend.build = faulty_build;
    faulty.backend.load = faulty_load;
    faulty.backend.dispatch = faulty_dispatch;
    faulty.backend.allocate = faulty_allocate;
    if (fault->before_write)
        faulty.backend.write = faulty_write;
    if (fault->before_transfer)
        faulty.backend.transfer_image = faulty_transfer;
    device->backend = &faulty.backend;
    return json_object();
}
