suite_sources += \
	suites/slice/check.c suites/slice/check.h \
	suites/slice/huge.c suites/slice/huge.h \
	suites/slice/layout.c suites/slice/layout.h \
	suites/slice/move.c suites/slice/move.h \
	suites/slice/slice.c
kernel_files += suites/slice/slice.kernel
