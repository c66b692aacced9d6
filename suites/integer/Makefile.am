suite_sources += \
	suites/integer/dot.c \
	suites/integer/expr_kernel.c suites/integer/expr_kernel.h \
	suites/integer/generate.c suites/integer/generate.h \
	suites/integer/int_expr.c suites/integer/int_expr.h \
	suites/integer/integer.c \
	suites/integer/operands.c suites/integer/operands.h \
	suites/integer/operations.c suites/integer/operations.h \
	suites/integer/run.c suites/integer/run.h
kernel_files += suites/integer/dot.kernel
