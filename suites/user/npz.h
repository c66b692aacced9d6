/* NumPy's .npz files, which are zip archives of .npy files. */
#pragma once

#include "suites/user/reader.h"

/* A larger archive has Zip64 offsets, which minizip 1.1 misreads. */
#define NPZ_MAX_BYTES (UINT64_C(2) << 30)

/* Unpacks the array of that name, or the only one if `name` is NULL. Its size counts as held. */
GBytes *npz_extract(CaseReader *reader, unsigned line, const char *path, GBytes *archive,
                    const char *name);
