harness_cppflags = $(AM_CPPFLAGS) -DPKGLIBDIR='"$(pkglibdir)"'
both_ends = harness/channel.c harness/channel.h harness/places.c harness/places.h

bin_PROGRAMS = gpuconform
gpuconform_SOURCES = $(both_ends) \
	harness/agenda.c \
	harness/agenda.h \
	harness/call.c \
	harness/call.h \
	harness/child.c \
	harness/child.h \
	harness/command_devices.c \
	harness/command_eval.c \
	harness/command_judge.c \
	harness/command_list.c \
	harness/command_run.c \
	harness/commands.h \
	harness/device_id.c \
	harness/device_id.h \
	harness/discovery.c \
	harness/discovery.h \
	harness/main.c \
	harness/options.c \
	harness/options.h \
	harness/output.c \
	harness/output.h \
	harness/patterns.c \
	harness/patterns.h \
	harness/plan.c \
	harness/plan.h \
	harness/recorder.c \
	harness/recorder.h \
	harness/settings_record.c \
	harness/settings_record.h \
	harness/supervisor.c \
	harness/supervisor.h
gpuconform_CPPFLAGS = $(harness_cppflags) $(HARNESS_CFLAGS)
gpuconform_LDADD = libsuites.la libreports.la libreferences.la libbackend.la

workerdir = $(pkglibdir)
worker_PROGRAMS = gpuconform-worker
gpuconform_worker_SOURCES = $(both_ends) \
	harness/records.c \
	harness/records.h \
	harness/worker.c \
	harness/worker.h \
	reports/status.c \
	reports/text.c
gpuconform_worker_CPPFLAGS = $(harness_cppflags) $(WORKER_CFLAGS)
gpuconform_worker_LDADD = libsuites.la libreferences.la libbackend.la $(WORKER_LIBS)
