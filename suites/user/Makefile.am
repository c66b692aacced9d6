suite_sources += \
	suites/user/array.c \
	suites/user/array.h \
	suites/user/broadcast.c \
	suites/user/broadcast.h \
	suites/user/case_file.c \
	suites/user/ceilings.h \
	suites/user/compare.c \
	suites/user/dialect.c \
	suites/user/document.c \
	suites/user/document.h \
	suites/user/enclosure.c \
	suites/user/enclosure.h \
	suites/user/expression.c \
	suites/user/expression.h \
	suites/user/generate.c \
	suites/user/instance.c \
	suites/user/kernels.c \
	suites/user/kernels.h \
	suites/user/native.c \
	suites/user/npy.c \
	suites/user/npy.h \
	suites/user/number.c \
	suites/user/number.h \
	suites/user/ports.c \
	suites/user/reader.c \
	suites/user/reader.h \
	suites/user/referee.c \
	suites/user/referee.h \
	suites/user/run.c \
	suites/user/run.h \
	suites/user/shape.c \
	suites/user/shape.h \
	suites/user/tolerance.c \
	suites/user/tolerance.h \
	suites/user/unjudged.c \
	suites/user/unjudged.h \
	suites/user/user.c \
	suites/user/user.h \
	suites/user/user_case.h \
	suites/user/vote.c

gpuconform_SOURCES += harness/agreement.c harness/agreement.h harness/command_check.c

include examples/Makefile.am
include tests/cases/Makefile.am
