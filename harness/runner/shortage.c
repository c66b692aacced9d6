#include "harness/runner/shortage.h"

#include <errno.h>
#include <sys/resource.h>
#include <sys/statvfs.h>

#define MIB (UINT64_C(1) << 20)

/* A write or an allocation that fails leaves some room unused, so "full" needs a margin. These are
 * more than a driver's compiler asks for at a time. */
static const uint64_t disk_margin = 16 * MIB, memory_margin = 256 * MIB;

/* The bytes on a line such as "VmPeak:  1024 kB" of a file in /proc, or 0. */
static uint64_t proc_bytes(const char *path, const char *key)
{
    g_autofree char *text = NULL;
    const char *line = g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, key) : NULL;
    return line ? g_ascii_strtoull(line + strlen(key), NULL, 10) << 10 : 0;
}

static uint64_t limit_of(pid_t worker, int resource)
{
    struct rlimit limit;
    bool is_set = prlimit(worker, resource, NULL, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return is_set ? MAX(limit.rlim_cur, 1) : 0;
}

void headroom_update(Headroom *headroom, pid_t worker)
{
    static const struct {
        int resource;
        const char *usage;
    } memories[] = { { RLIMIT_AS, "VmPeak:" }, { RLIMIT_DATA, "VmData:" } };
    headroom->file_size_limit = limit_of(worker, RLIMIT_FSIZE);
    for (size_t i = 0; i < G_N_ELEMENTS(memories); i++) {
        uint64_t limit = limit_of(worker, memories[i].resource);
        if (!limit)
            continue;
        g_autofree char *path = g_strdup_printf("/proc/%d/status", (int)worker);
        uint64_t left = limit - MIN(limit, proc_bytes(path, memories[i].usage));
        if (!headroom->memory_limit || left < headroom->least_memory_left) {
            headroom->memory_limit = limit;
            headroom->least_memory_left = left;
        }
    }
}

/* Drivers write their caches and their compilers' temporary files in these folders. */
static char *full_disk(void)
{
    const char *const folders[] = { g_get_tmp_dir(), g_get_user_cache_dir(),
                                    g_getenv("POCL_CACHE_DIR"), g_getenv("MESA_SHADER_CACHE_DIR"),
                                    g_getenv("CUDA_CACHE_PATH") };
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        struct statvfs disk;
        if (!folders[i] || statvfs(folders[i], &disk) != 0 || (disk.f_flag & ST_RDONLY))
            continue;
        /* A file system that keeps no count of its blocks or files reports a total of zero. */
        if ((disk.f_blocks && (uint64_t)disk.f_bavail * disk.f_frsize < disk_margin) ||
            (disk.f_files && disk.f_favail < 16))
            return g_strdup_printf("the disk that holds %s is full", folders[i]);
    }
    return NULL;
}

static char *disk_shortage(const char *text, const Headroom *headroom)
{
    char *full = full_disk();
    if (full)
        return full;
    if (strstr(text, g_strerror(ENOSPC)) || strstr(text, g_strerror(EDQUOT)))
        return g_strdup("a disk that the driver writes to is full");
    uint64_t limit = headroom->file_size_limit;
    if (!limit || (limit >= disk_margin && !strstr(text, g_strerror(EFBIG))))
        return NULL;
    g_autofree char *size = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
    return g_strdup_printf("the driver cannot write its files, which are limited to %s (ulimit -f)",
                           size);
}

/* A driver with a bug can also ask for an absurd amount, or return the wrong error. Its report that
 * memory ran out therefore counts only where there is a limit to run into. */
static char *memory_shortage(const char *text, const Headroom *headroom)
{
    bool says_so = g_regex_match_simple("out.of.(host.|device.)?memory|bad_alloc|failed to map|"
                                        "cannot allocate|allocation.fail|failed to allocate",
                                        text, G_REGEX_CASELESS, 0);
    if (headroom->memory_limit && (says_so || headroom->least_memory_left < memory_margin)) {
        g_autofree char *size = g_format_size_full(headroom->memory_limit, G_FORMAT_SIZE_IEC_UNITS);
        return g_strdup_printf("the worker ran out of memory, which is limited to %s (ulimit)",
                               size);
    }
    /* GLib's message, which means that one of gpuconform's own allocations failed. */
    if (g_regex_match_simple("GLib-ERROR.*failed to allocate", text, 0, 0))
        return g_strdup("the worker ran out of memory");
    uint64_t available = proc_bytes("/proc/meminfo", "MemAvailable:");
    return available && available < memory_margin / 4 ? g_strdup("the host is out of memory")
                                                      : NULL;
}

char *shortage_behind(const CaseRecord *result, const Headroom *headroom)
{
    /* A shortage stops a call or a process. It cannot make a kernel compute a wrong value. */
    if (result->bad_case || !(status_is_abnormal(result->status) || result->broken))
        return NULL;
    g_autofree char *text = g_strjoin("\n", result->reason, result->log, NULL);
    char *cause = memory_shortage(text, headroom);
    return cause ? cause : disk_shortage(text, headroom);
}
