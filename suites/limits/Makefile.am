suite_sources += suites/limits/kernels.c suites/limits/kernels.h suites/limits/limits.c
kernel_files += suites/limits/limits.kernel
