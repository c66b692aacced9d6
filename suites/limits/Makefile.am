suite_sources += suites/limits/kernels.c suites/limits/kernels.h suites/limits/limits.c
kernel_files += suites/limits/compare.kernel suites/limits/value.kernel
