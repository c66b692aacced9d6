harness_cppflags = $(AM_CPPFLAGS) -DPKGLIBDIR='"$(pkglibdir)"'
both_ends = harness/channel.c harness/channel.h harness/places.c harness/places.h

bin_PROGRAMS = gpuconform
gpuconform_SOURCES = $(both_ends) \
	harness/again.c \
	harness/again.h \
	harness/agenda.c \
	harness/agenda.h \
	harness/authorship.c \
	harness/authorship.h \
	harness/baseline.c \
	harness/baseline.h \
	harness/baseline_file.c \
	harness/baseline_file.h \
	harness/baseline_run.c \
	harness/baseline_run.h \
	harness/call.c \
	harness/call.h \
	harness/call_atomic.c \
	harness/call_conversion.c \
	harness/call_integer.c \
	harness/call_kinds.h \
	harness/call_limits.c \
	harness/call_math.c \
	harness/call_reduce.c \
	harness/call_refusals.c \
	harness/call_texel.c \
	harness/child.c \
	harness/child.h \
	harness/command_baseline.c \
	harness/command_devices.c \
	harness/command_diff.c \
	harness/command_eval.c \
	harness/command_judge.c \
	harness/command_list.c \
	harness/command_report.c \
	harness/command_run.c \
	harness/commands.h \
	harness/device_id.c \
	harness/device_id.h \
	harness/discovery.c \
	harness/discovery.h \
	harness/expectations.c \
	harness/expectations.h \
	harness/list_file.c \
	harness/list_file.h \
	harness/main.c \
	harness/name_set.c \
	harness/name_set.h \
	harness/options.c \
	harness/options.h \
	harness/output.c \
	harness/output.h \
	harness/pattern_list.c \
	harness/pattern_list.h \
	harness/patterns.c \
	harness/patterns.h \
	harness/plan.c \
	harness/plan.h \
	harness/recorder.c \
	harness/recorder.h \
	harness/required.c \
	harness/required.h \
	harness/resume.c \
	harness/resume.h \
	harness/settings_record.c \
	harness/settings_record.h \
	harness/shard.c \
	harness/shard.h \
	harness/shortage.c \
	harness/shortage.h \
	harness/supervisor.c \
	harness/supervisor.h \
	harness/task.c \
	harness/task.h
gpuconform_CPPFLAGS = $(harness_cppflags) $(HARNESS_CFLAGS)
gpuconform_LDADD = libsuites.la libreports.la libreferences.la libbackend.la

workerdir = $(pkglibdir)
worker_PROGRAMS = gpuconform-worker
gpuconform_worker_SOURCES = $(both_ends) \
	harness/perform.c \
	harness/perform.h \
	harness/records.c \
	harness/records.h \
	harness/worker.c \
	harness/worker.h \
	reports/status.c \
	reports/text.c
gpuconform_worker_CPPFLAGS = $(harness_cppflags) $(WORKER_CFLAGS)
gpuconform_worker_LDADD = libsuites.la libreferences.la libbackend.la $(WORKER_LIBS)
