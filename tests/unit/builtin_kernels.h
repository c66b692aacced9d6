/* This is apart from the tests, because Check and suite.h each define a Suite. */
#pragma once

/* Makes the kernels of every case at every depth, and returns how many there are. The two deeper
 * lists hold nearly the same cases, so each gets another kind of device. It aborts if a kernel does
 * not parse, if it needs a type of 8, 16 or 64 bits that its case does not test, or if two
 * different kernels of a batch have the same name. */
unsigned parse_builtin_kernels(void);
