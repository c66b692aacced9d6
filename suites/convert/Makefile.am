suite_sources += suites/convert/convert.c suites/convert/inputs.c suites/convert/inputs.h
kernel_files += suites/convert/convert.kernel
