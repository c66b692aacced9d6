suite_sources += \
	suites/math/both_results.c \
	suites/math/both_results.h \
	suites/math/cases.c \
	suites/math/cases.h \
	suites/math/inputs.c \
	suites/math/inputs.h \
	suites/math/kernels.c \
	suites/math/kernels.h \
	suites/math/launch.c \
	suites/math/launch.h \
	suites/math/math.c \
	suites/math/search.c
kernel_files += suites/math/apply.kernel suites/math/via.kernel
