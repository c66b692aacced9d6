noinst_LTLIBRARIES += libreports.la
libreports_la_SOURCES = \
	reports/deqp.c \
	reports/deqp.h \
	reports/diff.c \
	reports/diff.h \
	reports/journal.c \
	reports/journal.h \
	reports/junit.c \
	reports/merge.c \
	reports/merge.h \
	reports/ranges.c \
	reports/ranges.h \
	reports/run.c \
	reports/run.h \
	reports/save.c \
	reports/settings.c \
	reports/settings.h \
	reports/standing.c \
	reports/standing.h \
	reports/status.c \
	reports/status.h \
	reports/summary.c \
	reports/text.c \
	reports/text.h \
	reports/views.h \
	reports/weak_pass.c \
	reports/weak_pass.h
libreports_la_CPPFLAGS = $(AM_CPPFLAGS) $(HARNESS_CFLAGS)
libreports_la_LIBADD = $(HARNESS_LIBS)
