/* Preloaded, this notes what a process holds each time that it sends a request or a reply. The file
 * that GAUGE names gets a line: program, process id, bytes allocated, descriptors, threads,
 * mappings, and the start of the message. */
#include <dirent.h>
#include <errno.h>
#include <malloc.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

static int count_entries(const char *path)
{
    int count = 0;
    DIR *folder = opendir(path);
    while (folder && readdir(folder))
        count++;
    if (folder)
        closedir(folder);
    return count;
}

static int count_lines(const char *path)
{
    int count = 0;
    FILE *file = fopen(path, "re");
    for (int byte; file && (byte = getc(file)) != EOF;)
        count += byte == '\n';
    if (file)
        fclose(file);
    return count;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) ssize_t send(int fd, const void *bytes, size_t count,
                                                    int flags)
{
    struct mallinfo2 heap = mallinfo2();
    const char *path = getenv("GAUGE");
    /* Progress is sent from the middle of a case. */
    bool is_progress = memmem(bytes, count, "{\"progress\"", 11) == bytes;
    FILE *notes = path && !is_progress ? fopen(path, "ae") : NULL;
    if (notes) {
        fprintf(notes, "%s %d %zu %d %d %d %.*s\n", program_invocation_short_name, getpid(),
                heap.uordblks + heap.hblkhd, count_entries("/proc/self/fd"),
                count_entries("/proc/self/task"), count_lines("/proc/self/maps"),
                (int)MIN(count - 1, 100), (const char *)bytes);
        fclose(notes);
    }
    return sendto(fd, bytes, count, flags, NULL, 0);
}
