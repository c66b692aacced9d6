suite_sources += \
	suites/reduce/inputs.c suites/reduce/inputs.h \
	suites/reduce/levels.c suites/reduce/levels.h \
	suites/reduce/reduce.c
kernel_files += suites/reduce/reduce.kernel
