/* This is apart from the tests, because Check and suite.h each define a Suite. */
#pragma once

/* Makes the kernels of every case at every depth, for two kinds of device. Returns how many trees
 * it made. A kernel that does not parse aborts the program. */
unsigned parse_builtin_kernels(void);
