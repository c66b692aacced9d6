suite_sources = \
	suites/outcome.c \
	suites/outcome.h \
	suites/random.h \
	suites/readback.c \
	suites/readback.h \
	suites/registry.c \
	suites/single_value.c \
	suites/single_value.h \
	suites/suite.c \
	suites/suite.h \
	suites/sweep.c \
	suites/sweep.h \
	suites/trial.c \
	suites/trial.h \
	suites/witness.c \
	suites/witness.h

kernel_files += suites/count_up.kernel

include suites/args/Makefile.am
include suites/atomic/Makefile.am
include suites/bitpack/Makefile.am
include suites/convert/Makefile.am
include suites/cumsum/Makefile.am
include suites/integer/Makefile.am
include suites/limits/Makefile.am
include suites/math/Makefile.am
include suites/reduce/Makefile.am
include suites/slice/Makefile.am
include suites/texture/Makefile.am
include suites/vision/Makefile.am

noinst_LTLIBRARIES += libsuites.la
libsuites_la_SOURCES = $(suite_sources)
libsuites_la_LIBADD = $(YAML_LIBS)
