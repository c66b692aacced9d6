check_LTLIBRARIES += null.la
null_la_SOURCES = \
	backends/null/misbehavior.c \
	backends/null/misbehavior.h \
	backends/null/null.c
null_la_LDFLAGS = $(module_ldflags) -rpath /nowhere
null_la_LIBADD = libbackend.la
