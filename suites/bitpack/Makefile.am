suite_sources += \
	suites/bitpack/access.c suites/bitpack/access.h \
	suites/bitpack/bitpack.c \
	suites/bitpack/layout.c suites/bitpack/layout.h \
	suites/bitpack/read.c suites/bitpack/read.h \
	suites/bitpack/write.c suites/bitpack/write.h
kernel_files += suites/bitpack/access.kernel
