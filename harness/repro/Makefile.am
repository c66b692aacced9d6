libharness_a_SOURCES += \
	harness/repro/api.c \
	harness/repro/api.h \
	harness/repro/assemble.c \
	harness/repro/assemble.h \
	harness/repro/call_log.c \
	harness/repro/call_log.h \
	harness/repro/case_form.c \
	harness/repro/check.c \
	harness/repro/find_failure.c \
	harness/repro/find_failure.h \
	harness/repro/folder.c \
	harness/repro/folder.h \
	harness/repro/forms.h \
	harness/repro/form_writer.h \
	harness/repro/kernels.c \
	harness/repro/literals.c \
	harness/repro/needs.c \
	harness/repro/note.c \
	harness/repro/note.h \
	harness/repro/piglit_form.c \
	harness/repro/piglit_values.c \
	harness/repro/piglit_values.h \
	harness/repro/pipeline_record.c \
	harness/repro/pipeline_record.h \
	harness/repro/prune.c \
	harness/repro/prune.h \
	harness/repro/record_case.c \
	harness/repro/record_case.h \
	harness/repro/registry.c \
	harness/repro/repro_source.c \
	harness/repro/repro_source.h \
	harness/repro/session.c \
	harness/repro/session.h \
	harness/repro/shrink.c \
	harness/repro/shrink.h \
	harness/repro/shrunk_bug.c \
	harness/repro/shrunk_bug.h \
	harness/repro/site_record.c \
	harness/repro/site_record.h \
	harness/repro/steps.c \
	harness/repro/symptom.c \
	harness/repro/symptom.h \
	harness/repro/test_file.c \
	harness/repro/test_file.h \
	harness/repro/trace.c \
	harness/repro/trace.h \
	harness/repro/unit_record.c \
	harness/repro/unit_record.h \
	harness/repro/verify.c \
	harness/repro/verify.h

template_files += \
	harness/repro/templates/check.template \
	harness/repro/templates/common.template \
	harness/repro/templates/make.template
