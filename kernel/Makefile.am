noinst_LTLIBRARIES += libkernel.la
libkernel_la_SOURCES = \
	kernel/build.c \
	kernel/build.h \
	kernel/constant.c \
	kernel/constant.h \
	kernel/kernel.c \
	kernel/kernel.h \
	kernel/location.h \
	kernel/needs.c \
	kernel/needs.h \
	kernel/parse.c \
	kernel/parse.h \
	kernel/parse/calls.c \
	kernel/parse/calls.h \
	kernel/parse/expressions.c \
	kernel/parse/expressions.h \
	kernel/parse/lexer.c \
	kernel/parse/lexer.h \
	kernel/parse/macros.c \
	kernel/parse/macros.h \
	kernel/parse/number.c \
	kernel/parse/number.h \
	kernel/parse/parser.c \
	kernel/parse/parser.h \
	kernel/parse/preprocessor.c \
	kernel/parse/preprocessor.h \
	kernel/parse/statements.c \
	kernel/parse/statements.h \
	kernel/template.c \
	kernel/template.h \
	kernel/tree.c \
	kernel/tree.h \
	kernel/type.c \
	kernel/type.h \
	kernel/walk.c \
	kernel/walk.h
