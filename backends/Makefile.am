# Linked into the program and into each module.
noinst_LTLIBRARIES += libbackend.la
libbackend_la_SOURCES = \
	references/dtype.c \
	references/dtype.h \
	backends/backend.c \
	backends/backend.h \
	backends/calls.h \
	backends/device.c \
	backends/device.h \
	backends/kernel.c \
	backends/kernel.h \
	backends/program.c \
	backends/source.c \
	backends/source.h
libbackend_la_LIBADD = $(GLIB_LIBS)

module_ldflags = -module -avoid-version -shared -Wl,--no-undefined -Wl,--exclude-libs,ALL

rtc_sources = \
	backends/rtc/builtins.c \
	backends/rtc/compiler.c \
	backends/rtc/conversions.c \
	backends/rtc/language.c \
	backends/rtc/rtc.h \
	backends/rtc/runtime.c
kernel_files += backends/rtc/images.kernel backends/rtc/prelude.kernel backends/rtc/subgroups.kernel

include backends/vulkan/Makefile.am
include backends/opencl/Makefile.am
include backends/hip/Makefile.am
include backends/cuda/Makefile.am
