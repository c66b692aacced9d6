# Linked into the programs and into each backend's module.
noinst_LTLIBRARIES += libbase.la
libbase_la_SOURCES = \
	base/dtype.c \
	base/dtype.h \
	base/order.h \
	base/parallel.c \
	base/parallel.h \
	base/random.h \
	base/skip.c \
	base/skip.h \
	base/steps.h \
	base/text.c \
	base/text.h \
	base/value_text.c \
	base/value_text.h \
	base/vectorize.h
libbase_la_LIBADD = $(GLIB_LIBS) $(JSON_LIBS) $(JUDGE_LIBS)
