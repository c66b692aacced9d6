# Stand-alone reproducers. Their C text is embedded as kernel files are.
template_files = \
	suites/atomic/history.template
EXTRA_DIST += $(template_files)
BUILT_SOURCES += $(template_files:=.inc)
%.template.inc: %.template
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	{ od -An -v -tx1 $< | sed "s/ \([0-9a-f][0-9a-f]\)/'\\\\x\1',/g" && echo 0; } >$@.tmp && \
	mv $@.tmp $@

libreferences_la_SOURCES += references/value_set.c references/value_set.h
