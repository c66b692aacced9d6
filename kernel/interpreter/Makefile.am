libkernel_la_SOURCES += \
	kernel/interpreter/arithmetic.c \
	kernel/interpreter/arithmetic.h \
	kernel/interpreter/images.c \
	kernel/interpreter/images.h \
	kernel/interpreter/interpreter.c \
	kernel/interpreter/interpreter.h \
	kernel/interpreter/launch.h \
	kernel/interpreter/machine.c \
	kernel/interpreter/machine.h \
	kernel/interpreter/storage.c \
	kernel/interpreter/storage.h \
	kernel/interpreter/subgroups.c \
	kernel/interpreter/subgroups.h \
	kernel/reduce.c \
	kernel/reduce.h \
	kernel/rewrite.c \
	kernel/rewrite.h
