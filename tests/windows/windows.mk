# The build for Windows, under wine. docs/windows.md describes these.

WITH_WINE := tests/windows/with-wine $(BUILD)/wine

.PHONY: test-windows test-windows-cli compare-windows
# One after the other, as each stops wine's server when it ends.
test-windows: test-windows-cli
	@$(MAKE) --no-print-directory compare-windows

test-windows-cli: windows $(BUILD)/spirv-hone
	HONE_BUILD=$(abspath $(BUILD)) HONE_WINDOWS_PROGRAM=$(abspath $(WINDOWS))/spirv-hone.exe MINGW=$(MINGW) \
		$(WITH_WINE) $(PYTHON) -m unittest discover --start-directory tests/cli $(if $(ONLY),-k $(ONLY))

compare-windows: windows $(BUILD)/spirv-hone \
		$(patsubst tests/bench/shaders/%,$(BUILD)/tests/compare/%.spv,$(wildcard tests/bench/shaders/*))
	$(WITH_WINE) tests/corpus/compare-builds --targets $(BUILD) 'wine $(WINDOWS)/spirv-hone.exe' $(CORPUS)

# Clang's MSVC mode has that compiler's types, enumerations and macros.

MINGW_HEADERS = $(dir $(shell $(WINDOWS_CC) -print-file-name=libkernel32.a))../include
AS_MSVC = clang --target=x86_64-pc-windows-msvc -fgnuc-version=12 -fsyntax-only -pedantic -Wvla \
	-Wall -Wno-dangling-else -Werror $(filter-out $(SPIRV_CFLAGS),$(SOURCE_FLAGS)) \
	-isystem $(WINDOWS)/include -idirafter $(MINGW_HEADERS)
WIN32_HEADERS := windows.h fcntl.h io.h process.h sys/stat.h
WIN32_FILES := ir/base/platform.c tools/common/system_windows.c tools/common/workers.c
PLAIN_FILES = $(filter-out $(WIN32_FILES),$(patsubst $(BUILD)/%.o,%.c,\
	$(filter-out $(GENERATED)/%,$(CORE_OBJECTS)) $(STUB_OBJECT) $(COMMON_OBJECTS) $(CLI_OBJECTS)))

.PHONY: check-msvc
check-msvc: $(GENERATED)/grammar_names.h $(WINDOWS)/include
	@$(AS_MSVC) $(addprefix -include ,$(WIN32_HEADERS) tests/windows/as_msvc.h) $(WIN32_FILES)
	@printf '%s\n' $(PLAIN_FILES) $(GENERATED)/grammar_tables.c | \
		xargs -n 32 -P "$$(nproc)" $(AS_MSVC) -include tests/windows/as_msvc.h
