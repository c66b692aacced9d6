/* Tells the files that gpuconform wrote from a user's files of the same names. */
#pragma once

typedef enum { AUTHOR_NONE, AUTHOR_GPUCONFORM, AUTHOR_OTHER } Author;

/* `path` has the name of one of a run's files. AUTHOR_NONE means that the name is free. */
Author file_author(const char *path);
