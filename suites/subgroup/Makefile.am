suite_sources += suites/subgroup/layout.c suites/subgroup/layout.h suites/subgroup/subgroup.c
kernel_files += suites/subgroup/subgroup.kernel
