#include "suites/lib/readback.h"

enum { GUARD_BYTE = 0xc3, BOTH_GUARDS = 2 * BUFFER_GUARD };

static void unmap(Readback *readback)
{
    if (readback->mapped)
        device_unmap(readback->run->device, readback->memory, g_steal_pointer(&readback->mapped));
}

void readback_prepare(Readback *readback, CaseRun *run, size_t room, size_t bytes)
{
    Device *device = run->device;
    GError **error = &run->result.error;
    readback->run = run;
    unmap(readback);
    if (!readback->memory && !*error)
        readback->memory = device_allocate(device, room + BOTH_GUARDS, error);
    if (!readback->copy && !device->info->shares_memory && !*error)
        readback->copy = device_allocate_host(device, room + BOTH_GUARDS, error);
    if (bytes == readback->bytes || *error)
        return;
    uint8_t guard[BUFFER_GUARD];
    memset(guard, GUARD_BYTE, sizeof guard);
    if (device_write(device, readback->memory, 0, guard, sizeof guard, error))
        device_write(device, readback->memory, BUFFER_GUARD + bytes, guard, sizeof guard, error);
    readback->bytes = bytes;
}

static void check_guard(const Readback *readback, ptrdiff_t from)
{
    CaseResult *result = &readback->run->result;
    for (ptrdiff_t i = from; i < from + BUFFER_GUARD; i++) {
        if (readback->payload[i] != GUARD_BYTE && result->stray_bytes++ == 0)
            result->stray_place =
                g_strdup_printf("byte %td of output 'results', which has %zu", i, readback->bytes);
    }
}

bool readback_fetch(Readback *readback)
{
    Device *device = readback->run->device;
    CaseResult *result = &readback->run->result;
    size_t bytes = readback->bytes + BOTH_GUARDS;
    if (!result->error && readback->copy)
        device_read(device, readback->memory, 0, readback->copy, bytes, &result->error);
    else if (!result->error)
        readback->mapped = device_map(device, readback->memory, bytes, &result->error);
    if (result->error)
        return false;

    readback->payload = (readback->copy ? readback->copy : readback->mapped) + BUFFER_GUARD;
    /* Damaged guards stay damaged, so only the first damage is counted. */
    if (!result->stray_bytes) {
        check_guard(readback, -BUFFER_GUARD);
        check_guard(readback, (ptrdiff_t)readback->bytes);
    }
    return true;
}

void readback_clear(Readback *readback)
{
    unmap(readback);
    if (readback->copy)
        device_free_host(readback->run->device, readback->copy);
    if (readback->memory)
        device_free(readback->run->device, readback->memory);
}
