suite_sources += \
	suites/lib/case_result.c \
	suites/lib/case_result.h \
	suites/lib/case_run.c \
	suites/lib/case_run.h \
	suites/lib/readback.c \
	suites/lib/readback.h \
	suites/lib/repro_hooks.c \
	suites/lib/repro_hooks.h \
	suites/lib/single_value.c \
	suites/lib/single_value.h \
	suites/lib/suite.c \
	suites/lib/suite.h \
	suites/lib/sweep.c \
	suites/lib/sweep.h
kernel_files += suites/lib/count_up.kernel
