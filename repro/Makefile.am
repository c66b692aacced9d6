# Stand-alone reproducers. Their C text is embedded as kernel files are.
template_files = \
	repro/templates/check.template \
	repro/templates/common.template \
	repro/templates/cuda.template \
	repro/templates/hip.template \
	repro/templates/make.template \
	repro/templates/opencl.template \
	repro/templates/rtc.template \
	repro/templates/vulkan.template \
	suites/atomic/history.template \
	suites/jit/subgroup.template
EXTRA_DIST += $(template_files)
BUILT_SOURCES += $(template_files:=.inc)
%.template.inc: %.template
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	{ od -An -v -tx1 $< | sed "s/ \([0-9a-f][0-9a-f]\)/'\\\\x\1',/g" && echo 0; } >$@.tmp && \
	mv $@.tmp $@

libreferences_la_SOURCES += references/value_set.c references/value_set.h

gpuconform_SOURCES += \
	repro/bench.c repro/bench.h \
	repro/check.c \
	repro/command_repro.c repro/command_repro.h \
	repro/draft.c repro/draft.h \
	repro/folder.c repro/folder.h \
	repro/kernels.c \
	repro/literals.c \
	repro/needs.c \
	repro/note.c repro/note.h \
	repro/proof.c repro/proof.h \
	repro/prune.c repro/prune.h \
	repro/shrink.c repro/shrink.h \
	repro/sight.c repro/sight.h \
	repro/steps.c \
	repro/symptom.c repro/symptom.h \
	repro/trace.c repro/trace.h
gpuconform_worker_SOURCES += \
	repro/evidence_record.c repro/evidence_record.h \
	repro/listing_record.c repro/listing_record.h \
	repro/tape.c repro/tape.h \
	repro/watch.c repro/watch.h

driver_tests += tests/e2e/repro.sh tests/e2e/repro_apis.sh
EXTRA_DIST += tests/e2e/reproducers.sh
if HAVE_CUDA
check_LTLIBRARIES += tests/cuda-mock.la
tests_cuda_mock_la_SOURCES = tests/faults/cuda_mock.c
tests_cuda_mock_la_CPPFLAGS = $(AM_CPPFLAGS) $(CUDA_CFLAGS)
tests_cuda_mock_la_LDFLAGS = $(fault_ldflags)
endif
if HAVE_HIP
check_LTLIBRARIES += tests/hip-mock.la
tests_hip_mock_la_SOURCES = tests/faults/hip_mock.c
tests_hip_mock_la_LDFLAGS = $(fault_ldflags)
check_LTLIBRARIES += tests/hip6-mock.la
tests_hip6_mock_la_SOURCES = tests/faults/hip_mock.c
tests_hip6_mock_la_CPPFLAGS = $(AM_CPPFLAGS) -DROCM6
tests_hip6_mock_la_LDFLAGS = $(fault_ldflags)
endif
