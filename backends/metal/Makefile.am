template_files += backends/metal/repro.template

if HAVE_METAL
pkglib_LTLIBRARIES += metal.la
metal_la_SOURCES = \
	backends/metal/metal.c \
	backends/metal/translate.c \
	backends/metal/translate.h
metal_la_CPPFLAGS = $(AM_CPPFLAGS) $(VULKAN_CFLAGS) $(METAL_CFLAGS)
metal_la_LDFLAGS = $(module_ldflags)
metal_la_LIBADD = libvulkanbackend.la libbackend.la $(METAL_LIBS) $(VULKAN_LIBS) $(WORKER_LIBS)
endif
