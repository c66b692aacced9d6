libkernel_la_SOURCES += \
	kernel/print/c_family.c \
	kernel/print/c_family.h \
	kernel/print/cuda.c \
	kernel/print/expression.c \
	kernel/print/expression.h \
	kernel/print/glsl.c \
	kernel/print/kernel_language.c \
	kernel/print/kernel_language.h \
	kernel/print/opencl.c \
	kernel/print/pattern.c \
	kernel/print/pattern.h \
	kernel/print/print.c \
	kernel/print/print.h \
	kernel/print/printer.c \
	kernel/print/printer.h \
	kernel/print/statement.c \
	kernel/print/statement.h \
	kernel/print/target.c \
	kernel/print/target.h \
	kernel/print/types.c \
	kernel/print/types.h
