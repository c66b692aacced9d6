bats_tests += tests/soundness/flat.bats tests/soundness/threads.bats tests/soundness/unfit.bats \
	tests/soundness/layering.bats
EXTRA_DIST += build-aux/layering.py tests/soundness/threads.supp tests/soundness/own_throw.map

check_LTLIBRARIES += tests/gauge.la
tests_gauge_la_SOURCES = tests/soundness/gauge.c
tests_gauge_la_LDFLAGS = $(fault_ldflags)

if SANITIZERS
gpuconform_worker_LDFLAGS = $(AM_LDFLAGS) -Wl,--version-script=$(srcdir)/tests/soundness/own_throw.map
endif

if THREAD_SANITIZER
gpuconform_worker_SOURCES += tests/soundness/glib_order.c
if HAVE_CHECK
tests_unit_tests_SOURCES += tests/soundness/glib_order.c
endif
endif

# These are loaded into other programs too, such as the shell's tools, which have no sanitizer.
$(check_LTLIBRARIES): CFLAGS := $(filter-out -fsanitize=%,$(CFLAGS))
