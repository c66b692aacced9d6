# Both programs have the tables: one chooses the faults and the other plants them.
fault_sources = \
	selftest/argument_faults.c \
	selftest/build_faults.c \
	selftest/fault.c \
	selftest/fault.h \
	selftest/faulty.c \
	selftest/faulty.h \
	selftest/float_faults.c \
	selftest/integer_faults.c \
	selftest/output_faults.c \
	selftest/parallel_faults.c \
	selftest/rewrite.c \
	selftest/rewrite.h \
	selftest/runtime_faults.c
gpuconform_worker_SOURCES += $(fault_sources)
gpuconform_SOURCES += $(fault_sources) \
	selftest/command_selftest.c \
	selftest/command_selftest.h \
	selftest/crew.c \
	selftest/crew.h \
	selftest/hunt.c \
	selftest/hunt.h
template_files += selftest/cases.template

driver_tests += tests/e2e/selftest.sh

include tests/soundness/Makefile.am
