template_files += backends/vulkan/repro.template
builtin_tables += backends/vulkan/builtins.c

if HAVE_VULKAN
pkglib_LTLIBRARIES += vulkan.la
vulkan_la_SOURCES = \
	backends/vulkan/buffer.c \
	backends/vulkan/builtins.c \
	backends/vulkan/builtins.h \
	backends/vulkan/commands.c \
	backends/vulkan/context.c \
	backends/vulkan/describe.c \
	backends/vulkan/descriptors.c \
	backends/vulkan/discovery.c \
	backends/vulkan/image.c \
	backends/vulkan/inspect.c \
	backends/vulkan/language.c \
	backends/vulkan/limits.c \
	backends/vulkan/module.c \
	backends/vulkan/module.h \
	backends/vulkan/module_checks.h \
	backends/vulkan/native.c \
	backends/vulkan/pipeline.c \
	backends/vulkan/scalars.c \
	backends/vulkan/spirv.c \
	backends/vulkan/vulkan.h
vulkan_la_CPPFLAGS = $(AM_CPPFLAGS) $(VULKAN_CFLAGS) $(WORKER_CFLAGS)
vulkan_la_LDFLAGS = $(module_ldflags)
vulkan_la_LIBADD = libbackend.la $(VULKAN_LIBS) $(WORKER_LIBS)
endif
