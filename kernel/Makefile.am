noinst_LTLIBRARIES += libkernel.la
libkernel_la_SOURCES = \
	kernel/kernel.c \
	kernel/kernel.h
