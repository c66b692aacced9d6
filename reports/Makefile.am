noinst_LIBRARIES += libreports.a
libreports_a_SOURCES = \
	reports/deqp.c \
	reports/deqp.h \
	reports/diff.c \
	reports/diff.h \
	reports/journal/baseline_verdict.c \
	reports/journal/baseline_verdict.h \
	reports/journal/journal.c \
	reports/journal/journal.h \
	reports/journal/merge.c \
	reports/journal/merge.h \
	reports/journal/ranges.c \
	reports/journal/ranges.h \
	reports/journal/run.c \
	reports/journal/run.h \
	reports/journal/settings.c \
	reports/journal/settings.h \
	reports/journal/status.c \
	reports/journal/status.h \
	reports/journal/weak_pass.c \
	reports/journal/weak_pass.h \
	reports/junit.c \
	reports/save.c \
	reports/summary.c \
	reports/views.h

include reports/page/Makefile.am
