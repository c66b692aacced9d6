libharness_a_SOURCES += \
	harness/repro/bench.c \
	harness/repro/bench.h \
	harness/repro/check.c \
	harness/repro/draft.c \
	harness/repro/draft.h \
	harness/repro/evidence_record.c \
	harness/repro/evidence_record.h \
	harness/repro/folder.c \
	harness/repro/folder.h \
	harness/repro/kernels.c \
	harness/repro/listing_record.c \
	harness/repro/listing_record.h \
	harness/repro/literals.c \
	harness/repro/needs.c \
	harness/repro/note.c \
	harness/repro/note.h \
	harness/repro/proof.c \
	harness/repro/proof.h \
	harness/repro/prune.c \
	harness/repro/prune.h \
	harness/repro/shrink.c \
	harness/repro/shrink.h \
	harness/repro/sight.c \
	harness/repro/sight.h \
	harness/repro/steps.c \
	harness/repro/symptom.c \
	harness/repro/symptom.h \
	harness/repro/tape.c \
	harness/repro/tape.h \
	harness/repro/trace.c \
	harness/repro/trace.h \
	harness/repro/watch.c \
	harness/repro/watch.h

template_files += \
	harness/repro/templates/check.template \
	harness/repro/templates/common.template \
	harness/repro/templates/cuda.template \
	harness/repro/templates/hip.template \
	harness/repro/templates/make.template \
	harness/repro/templates/opencl.template \
	harness/repro/templates/rtc.template \
	harness/repro/templates/vulkan.template
