suite_sources += \
	suites/atomic/atomic.c suites/atomic/atomic.h \
	suites/atomic/check.c suites/atomic/check.h \
	suites/atomic/contention.c suites/atomic/contention.h \
	suites/atomic/history.c suites/atomic/history.h \
	suites/atomic/kernels.c suites/atomic/kernels.h \
	suites/atomic/round.c suites/atomic/round.h \
	suites/atomic/uncontended.c suites/atomic/uncontended.h
kernel_files += suites/atomic/update.kernel
template_files += suites/atomic/history.template
