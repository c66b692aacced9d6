#include "suites/user/npz.h"

#include "base/text.h"
#include "suites/user/npy.h"

#include <zip.h>

#define MEMBER_SUFFIX ".npy"

enum { BLOCK_BYTES = 1 << 16, MAX_COMPARED_NAMES = 10000, MAX_SHOWN_NAME = 200 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_t, zip_discard)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(zip_file_t, zip_fclose)

static zip_t *open_archive(CaseReader *reader, unsigned line, const char *path, GBytes *archive)
{
    zip_error_t error;
    zip_error_init(&error);
    zip_source_t *source = zip_source_buffer_create(g_bytes_get_data(archive, NULL),
                                                    g_bytes_get_size(archive), 0, &error);
    zip_t *zip = source ? zip_open_from_source(source, ZIP_RDONLY, &error) : NULL;
    if (!zip) {
        zip_source_free(source);
        refuse(reader, line, "%s is not a .npz file: %s", path, zip_error_strerror(&error));
    }
    zip_error_fini(&error);
    return zip;
}

static void refuse_name(CaseReader *reader, unsigned line, const char *path, zip_t *zip,
                        const char *name)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    for (zip_int64_t i = 0; i < MIN(zip_get_num_entries(zip, 0), MAX_COMPARED_NAMES); i++) {
        const char *whole = zip_get_name(zip, (zip_uint64_t)i, 0);
        if (!whole || !g_str_has_suffix(whole, MEMBER_SUFFIX))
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

/* The archive's own word on the size is not trusted. Reading to the end checks the checksum. */
static GBytes *unpack(CaseReader *reader, unsigned line, const char *path, zip_t *zip,
                      zip_uint64_t index)
{
    zip_stat_t status;
    g_autoptr(zip_file_t) file =
        zip_stat_index(zip, index, 0, &status) == 0 ? zip_fopen_index(zip, index, 0) : NULL;
    if (!file)
        refuse(reader, line, "cannot unpack %s: %s", path, zip_strerror(zip));
    else if (status.size > NPY_MAX_BYTES)
        refuse(reader, line, "the array in %s is larger than the limit of %d MiB", path,
               CASE_MAX_ARRAY_BYTES >> 20);
    if (!file || reader->error || !reader_hold(reader, line, status.size))
        return NULL;
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    uint8_t block[BLOCK_BYTES];
    zip_int64_t count;
    while ((count = zip_fread(file, block, sizeof block)) > 0 &&
           bytes->len + (zip_uint64_t)count <= status.size)
        g_byte_array_append(bytes, block, (unsigned)count);
    if (count == 0 && bytes->len == status.size)
        return g_byte_array_free_to_bytes(g_steal_pointer(&bytes));
    refuse(reader, line, "%s is damaged: %s", path,
           count < 0 ? zip_file_strerror(file)
                     : "an array does not have the size that it declares");
    return NULL;
}

GBytes *npz_extract(CaseReader *reader, unsigned line, const char *path, GBytes *archive,
                    const char *name)
{
    g_autoptr(zip_t) zip = open_archive(reader, line, path, archive);
    if (!zip)
        return NULL;
    zip_int64_t index = zip_get_num_entries(zip, 0) == 1 ? 0 : -1;
    if (name) {
        g_autofree char *whole = g_strconcat(name, MEMBER_SUFFIX, NULL);
        index = zip_name_locate(zip, whole, 0);
        index = index < 0 ? zip_name_locate(zip, name, 0) : index;
    }
    if (index >= 0)
        return unpack(reader, line, path, zip, (zip_uint64_t)index);
    refuse_name(reader, line, path, zip, name);
    return NULL;
}
