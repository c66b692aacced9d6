suite_sources += \
	suites/atomic/atomic.c suites/atomic/atomic.h \
	suites/atomic/contention.c suites/atomic/contention.h \
	suites/atomic/edges.c suites/atomic/edges.h \
	suites/atomic/history.c suites/atomic/history.h \
	suites/atomic/single.c suites/atomic/single.h \
	suites/atomic/update.c suites/atomic/update.h
kernel_files += suites/atomic/update.kernel
template_files += suites/atomic/history.template
