# The manual page is made from the program's own help, so the program has to run here.
if !CROSS_COMPILING
nodist_man_MANS = man/gpuconform.1
endif
CLEANFILES += man/gpuconform.1
EXTRA_DIST += man/gpuconform.1.in man/commands.sh build-aux/sysroot.sh

man/gpuconform.1: man/gpuconform.1.in man/commands.sh gpuconform$(EXEEXT) Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(SHELL) $(srcdir)/man/commands.sh ./gpuconform >$@.commands && \
	sed -e '/^@COMMANDS[@]$$/{r $@.commands' -e 'd;}' -e 's|@VERSION[@]|$(PACKAGE_STRING)|' \
		-e 's|@pkgdatadir[@]|$(pkgdatadir)|' -e 's|@docdir[@]|$(docdir)|' \
		$(srcdir)/man/gpuconform.1.in >$@.tmp && \
	rm $@.commands && mv $@.tmp $@

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = man/gpuconform.bash

dist_doc_DATA = README.md CHANGELOG.md LICENSE

install-data-local:
	(cd $(srcdir) && find docs -type f) | while read -r page; do \
		$(MKDIR_P) "$(DESTDIR)$(docdir)/$${page%/*}" && \
		$(INSTALL_DATA) "$(srcdir)/$$page" "$(DESTDIR)$(docdir)/$$page" || exit; \
	done

uninstall-local:
	(cd $(srcdir) && find docs -type f) | while read -r page; do \
		rm -f "$(DESTDIR)$(docdir)/$$page"; \
	done

bats_tests += tests/e2e/manual.bats
