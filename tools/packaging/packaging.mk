# install, uninstall, dist, and the README's example.

LIBDIR ?= $(PREFIX)/lib
PROGRAMS += spirv-hone
PACKAGE := $(BUILD)/package
ARCHIVE := spirv-hone-$(VERSION)

# Each entry is SOURCE:DESTINATION, the latter under PREFIX or under LIBDIR.
PROGRAM_FILES = $(foreach program,$(PROGRAMS),$(BUILD)/$(program):bin/$(program))
DATA_FILES = tools/libhone/hone.h:include/hone.h $(foreach program,$(PROGRAMS),\
	$(PACKAGE)/$(program).1:share/man/man1/$(program).1 \
	$(PACKAGE)/$(program).bash:share/bash-completion/completions/$(program) \
	$(PACKAGE)/$(program).zsh:share/zsh/site-functions/_$(program))
LIBRARY_FILES = $(BUILD)/libhone.a:libhone.a $(BUILD)/$(SONAME):$(SONAME) \
	$(PACKAGE)/hone.pc:pkgconfig/hone.pc \
	$(PACKAGE)/hone-config.cmake:cmake/hone/hone-config.cmake \
	$(PACKAGE)/hone-config-version.cmake:cmake/hone/hone-config-version.cmake

# The programs look for these under ../lib/hone, and libhone.so beside itself, so a link joins the two.
LOADED_FILES = $(foreach name,$(RUNTIME_FILES),$(RUNTIME)/$(name):lib/hone/$(name))
LOADED_DIR = '$(DESTDIR)$(PREFIX)/lib/hone'
LOADED_LINK = '$(DESTDIR)$(LIBDIR)/hone'

sources_of = $(foreach entry,$(1),$(firstword $(subst :, ,$(entry))))
destinations_of = $(foreach entry,$(2),'$(DESTDIR)$(1)/$(lastword $(subst :, ,$(entry)))')
install_each = $(foreach entry,$(3),\
	install -D -m $(1) $(call sources_of,$(entry)) $(call destinations_of,$(2),$(entry)) &&) true

$(PACKAGE)/%.1 $(PACKAGE)/%.bash $(PACKAGE)/%.zsh: $(BUILD)/% tools/packaging/generate_from_help.py
	@mkdir -p $(@D)
	for kind in 1 bash zsh; do \
		$< --help | $(PYTHON) $(lastword $^) $$kind > $(PACKAGE)/$*.$$kind || exit; done

# Outside /usr the loader may not look, so clients are told where the library is.
CLIENT_RPATH = $(if $(filter /usr,$(PREFIX)),,-Wl$(comma)-rpath$(comma)$${libdir})
ARCHIVE_LIBS = $(if $(SHARED_TOOLS),-Wl$(comma)-rpath$(comma)$${libdir}/hone,$(TOOLS_LIBS)) $(SYSTEM_LIBS)

path_between = $(shell realpath --canonicalize-missing --no-symlinks --relative-to='$(1)' '$(2)')

# Made each time, as PREFIX may have changed.
$(PACKAGE)/%: tools/packaging/%.in dependencies
	@mkdir -p $(@D)
	@rm -f $@ && sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' \
		-e 's|@VERSION@|$(VERSION)|' -e 's|@SONAME@|$(SONAME)|' -e 's|@LIBS@|$(strip $(ARCHIVE_LIBS))|' \
		-e 's|@PREFIX_FROM_PKGCONFIG@|$(call path_between,$(LIBDIR)/pkgconfig,$(PREFIX)/)|' \
		-e 's|@LIBDIR_FROM_PREFIX@|$(call path_between,$(PREFIX)/,$(LIBDIR))|' \
		-e 's|@PROGRAMS@|$(strip $(PROGRAMS))|' -e 's|@RPATH@|$(CLIENT_RPATH)|' $< > $@

.PHONY: install uninstall dist example
# The libraries of an earlier toolchain go, as they would hide the system's.
install: $(call sources_of,$(PROGRAM_FILES) $(DATA_FILES) $(LIBRARY_FILES))
	@$(call install_each,755,$(PREFIX),$(PROGRAM_FILES))
	@$(call install_each,644,$(PREFIX),$(DATA_FILES))
	@$(call install_each,644,$(LIBDIR),$(LIBRARY_FILES))
	@find $(LOADED_DIR) -type f ! -name 'libhone-*' -delete 2>/dev/null || true
	@$(call install_each,644,$(PREFIX),$(LOADED_FILES))
	@$(if $(LOADED_FILES),test $(LOADED_DIR) -ef $(LOADED_LINK) || ln -sfnr $(LOADED_DIR) $(LOADED_LINK))
	@ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libhone.so'
	@echo 'installed under $(DESTDIR)$(PREFIX)'

uninstall:
	@rm -f $(call destinations_of,$(PREFIX),$(PROGRAM_FILES) $(DATA_FILES)) \
		$(call destinations_of,$(LIBDIR),$(LIBRARY_FILES) libhone.so)
	@rm -rf $(LOADED_DIR) $(LOADED_LINK)
	@rmdir '$(DESTDIR)$(LIBDIR)/cmake/hone' 2>/dev/null || true

dist:
	@mkdir -p $(BUILD)
	tar --sort=name --owner=0 --group=0 --numeric-owner --exclude=__pycache__ \
		--transform 's|^|$(ARCHIVE)/|S' -czf $(BUILD)/$(ARCHIVE).tar.gz \
		$(wildcard Makefile CMakeLists.txt *.md LICENSE* .ci .clang-* .flake8 .gitignore \
		docs ir passes tests tools)

example: $(BUILD)/spirv-hone
	glslangValidator -V --quiet docs/examples/tint.frag -o $(BUILD)/tint.spv
	@printf '\n---- before ----\n' && $< -S $(BUILD)/tint.spv | sed -n '/= OpFunction /,$$p'
	@printf '\n---- after ----\n' && $< -O -S $(BUILD)/tint.spv | sed -n '/= OpFunction /,$$p'
	@echo
	$< -O --stats $(BUILD)/tint.spv -o $(BUILD)/tint.optimized.spv
