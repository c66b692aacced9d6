suite_sources += \
	suites/integer/integer.c \
	suites/integer/operands.c suites/integer/operands.h \
	suites/integer/operations.c suites/integer/operations.h \
	suites/integer/sheet.c suites/integer/sheet.h \
	suites/integer/single.c suites/integer/single.h \
	suites/integer/subjects.c suites/integer/subjects.h \
	suites/integer/term.c suites/integer/term.h
kernel_files += suites/integer/sheet.kernel
