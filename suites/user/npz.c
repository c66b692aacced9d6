#include "suites/user/npz.h"

#include "base/text.h"
#include "suites/user/npy.h"

#include <minizip/unzip.h>

#define MEMBER_SUFFIX ".npy"

enum { BLOCK_BYTES = 1 << 16, MAX_COMPARED_NAMES = 10000, MAX_NAME = 1024, MAX_SHOWN_NAME = 200 };

static void *open_bytes(void *bytes, const void *path G_GNUC_UNUSED, int mode G_GNUC_UNUSED)
{
    size_t size;
    const void *data = g_bytes_get_data(bytes, &size);
    return size ? fmemopen((void *)data, size, "r") : NULL;
}

static unzFile open_archive(const char *path, GBytes *archive)
{
    zlib_filefunc64_def functions;
    fill_fopen64_filefunc(&functions);
    functions.zopen64_file = open_bytes;
    functions.opaque = archive;
    return unzOpen2_64(path, &functions);
}

static void refuse_name(CaseReader *reader, unsigned line, const char *path, unzFile zip,
                        const char *name)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (unsigned i = 0;
         i < MAX_COMPARED_NAMES && (i ? unzGoToNextFile : unzGoToFirstFile)(zip) == UNZ_OK; i++) {
        char whole[MAX_NAME + 1] = "";
        unzGetCurrentFileInfo64(zip, NULL, whole, MAX_NAME, NULL, 0, NULL, 0);
        if (!g_str_has_suffix(whole, MEMBER_SUFFIX))
            continue;
        g_autofree char *stem =
            text_clean(whole, (gssize)MIN(strlen(whole) - strlen(MEMBER_SUFFIX), MAX_SHOWN_NAME));
        g_strv_builder_add(builder, stem);
    }
    g_auto(GStrv) names = g_strv_builder_end(builder);
    g_autofree char *kind = g_strconcat("array of ", path, NULL);
    if (!*names)
        refuse(reader, line, "%s holds no array that NumPy saved", path);
    else if (name)
        refuse_word(reader, line, kind, name, (const char *const *)names);
    else
        refuse(reader, line, "%s holds several arrays; name one, as in %s:%s", path, path, *names);
}

/* Makes the array the archive's current member. */
static bool find_array(unzFile zip, const char *name)
{
    enum { CASE_MATTERS = 1 };
    unz_global_info64 archive;
    if (!name)
        return unzGetGlobalInfo64(zip, &archive) == UNZ_OK && archive.number_entry == 1;
    g_autofree char *whole = g_strconcat(name, MEMBER_SUFFIX, NULL);
    return unzLocateFile(zip, whole, CASE_MATTERS) == UNZ_OK ||
           unzLocateFile(zip, name, CASE_MATTERS) == UNZ_OK;
}

/* The bytes are taken as they come, since the size that the archive declares may be untrue. */
static GBytes *unpack(CaseReader *reader, unsigned line, const char *path, unzFile zip)
{
    unz_file_info64 member = { 0 };
    int status = unzGetCurrentFileInfo64(zip, &member, NULL, 0, NULL, 0, NULL, 0);
    if (member.uncompressed_size > NPY_MAX_BYTES)
        refuse(reader, line, "the array in %s is larger than the limit of %d MiB", path,
               CASE_MAX_ARRAY_BYTES >> 20);
    else if ((member.flag & 1) ||
             (member.compression_method && member.compression_method != Z_DEFLATED))
        refuse(reader, line, "%s is encrypted, or compressed in a way that NumPy does not use",
               path);
    if (reader->error || !reader_hold(reader, line, member.uncompressed_size))
        return NULL;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    uint8_t block[BLOCK_BYTES];
    if (status == UNZ_OK && unzOpenCurrentFile(zip) == UNZ_OK) {
        while ((status = unzReadCurrentFile(zip, block, sizeof block)) > 0)
            g_byte_array_append(bytes, block, (unsigned)status);
        /* Closing checks the checksum. */
        if (unzCloseCurrentFile(zip) == UNZ_OK && status == UNZ_EOF &&
            bytes->len == member.uncompressed_size)
            return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
    }
    refuse(reader, line, "%s is damaged: an array does not match its size or its checksum", path);
    return NULL;
}

GBytes *npz_extract(CaseReader *reader, unsigned line, const char *path, GBytes *archive,
                    const char *name)
{
    unzFile zip = open_archive(path, archive);
    if (!zip) {
        refuse(reader, line, "%s is not a .npz file, or its end is missing", path);
        return NULL;
    }
    GBytes *file = NULL;
    if (find_array(zip, name))
        file = unpack(reader, line, path, zip);
    else
        refuse_name(reader, line, path, zip, name);
    unzClose(zip);
    return file;
}
