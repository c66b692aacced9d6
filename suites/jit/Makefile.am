# The run-time compilers.
suite_sources += suites/jit/checks.c suites/jit/jit.c suites/jit/jit.h suites/jit/kernels.c \
	suites/jit/nesting.c
kernel_files += \
	suites/jit/affine.kernel \
	suites/jit/affine_glsl.kernel \
	suites/jit/affine_spirv.kernel \
	suites/jit/stride.kernel \
	suites/jit/subgroup.kernel \
	suites/jit/tail.kernel \
	suites/jit/warp.kernel

driver_tests += tests/e2e/every_kernel.sh tests/e2e/jit.sh tests/e2e/native.sh \
	tests/e2e/runtimes.sh tests/e2e/signatures.sh tests/e2e/targets.sh
EXTRA_DIST += tests/bench/targets.sh tests/e2e/compilers.sh tests/e2e/mocks.sh tests/faults/mock.h
check_LTLIBRARIES += tests/rtc-shim.la
tests_rtc_shim_la_SOURCES = tests/faults/rtc_shim.c
tests_rtc_shim_la_LDFLAGS = $(fault_ldflags)
tests_rtc_shim_la_LIBADD = $(GLIB_LIBS)
