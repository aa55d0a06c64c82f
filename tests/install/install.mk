# `make test-install` installs this build in a temporary folder and uses it from there.
# `make test-dist` does the same for the archive and for a clone, each built from nothing.
# `make test-cmake` builds a project that fetches the archive's files with CMake.

.PHONY: test-install test-dist test-cmake
test-install: all
	+tests/install/try-installation '$(CURDIR)' BUILD='$(BUILD)'

test-dist: dist
	+tests/install/try-distribution '$(abspath $(BUILD))/$(ARCHIVE).tar.gz'

CMAKE_PREFIXES = $(abspath $(HEADERS_DIR)/..);$(abspath $(TOOLS_INCLUDEDIR)/..)
test-cmake: dist $(BUILD)/spirv-hone
	tests/install/try-fetching $(abspath $(BUILD)/$(ARCHIVE).tar.gz $(BUILD)/spirv-hone) \
		-DCMAKE_PREFIX_PATH='$(CMAKE_PREFIXES)' $(CMAKE_OPTIONS)

.PHONY: test-toolchains
test-toolchains:
	@tests/install/try-toolchains

TEST_TARGETS += test-toolchains

ifeq ($(GLSLANG),yes)
$(BUILD)/embed-example: $(BUILD)/docs/examples/embed.o $(BUILD)/libhone.a
	$(LINK) $(TOOLS_SEARCH) $(GLSLANG_LIBS) $(LIBS)

.PHONY: test-example
test-example: $(BUILD)/embed-example
	$< | awk '{ print; shrank = $$4 < $$1 } END { exit !shrank }'

TEST_TARGETS += test-example
endif
