ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir) $(GLIB_CFLAGS) $(JUDGE_CFLAGS) $(YAML_CFLAGS)
# The judge's error-free sums need each floating-point operation rounded on its own. Its vector
# loops need comparisons that may not trap.
AM_CFLAGS = -std=c11 -ffp-contract=off -fno-trapping-math -fopenmp-simd -fvisibility=hidden \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-missing-field-initializers $(WERROR)

noinst_LTLIBRARIES =
pkglib_LTLIBRARIES =
kernel_files =
SUFFIXES = .kernel .kernel.inc
BUILT_SOURCES = $(kernel_files:.kernel=.kernel.inc)
CLEANFILES = $(BUILT_SOURCES)
EXTRA_DIST = autogen.sh quickstart LICENSE docs build-aux/bundle.sh $(kernel_files)

include references/Makefile.am
include backends/Makefile.am
include suites/Makefile.am
include reports/Makefile.am
include harness/Makefile.am
include tests/Makefile.am

# Each of these adds to the lists above.
include suites/jit/Makefile.am
include suites/user/Makefile.am
include reports/page/Makefile.am
include repro/Makefile.am
include selftest/Makefile.am
include man/Makefile.am
include nightly/Makefile.am

# A kernel file is embedded as the initialiser of a char array.
.kernel.kernel.inc:
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	{ od -An -v -tx1 $< | sed "s/ \([0-9a-f][0-9a-f]\)/'\\\\x\1',/g" && echo 0; } >$@.tmp && \
	mv $@.tmp $@

bundle: all
	$(SHELL) $(srcdir)/build-aux/bundle.sh $(PACKAGE)-$(VERSION)-$(host_cpu) $(srcdir) \
		gpuconform gpuconform-worker $(pkglib_LTLIBRARIES:%.la=.libs/%.so)
.PHONY: bundle

# clang-tidy on every source that this configuration builds.
# With its default budget, the analyzer takes ten minutes.
tidy_flags = -Xclang -analyzer-config -Xclang max-nodes=15000
tidied = $(sort $(filter %.c,$(SOURCES)))
tidy: $(tidied:%=%.tidy)
%.tidy: $(BUILT_SOURCES)
	$(AM_V_at)clang-tidy --quiet $(srcdir)/$* -- -std=c11 -I. $(tidy_flags) $(harness_cppflags) \
		$(HARNESS_CFLAGS:-I%=-isystem%) $(WORKER_CFLAGS) $(VULKAN_CFLAGS) $(OPENCL_CFLAGS) \
		$(HIP_CFLAGS) $(CUDA_CFLAGS) $(CHECK_CFLAGS) 2>/dev/null
.PHONY: tidy
