# `make windows` cross-builds spirv-hone.exe and the library, without SPIRV-Tools, in a make of its
# own. docs/windows.md describes it.

MINGW ?= x86_64-w64-mingw32-
WINDOWS_CC ?= $(MINGW)gcc
WINDOWS_CFLAGS ?= -O2
WINDOWS := $(BUILD)/windows

# The folder of the system's SPIRV-Headers also holds Linux's C library, so a link stands for it.
$(WINDOWS)/include: $(BUILD)/settings
	@rm -rf $@ && mkdir -p $@ && ln -s $(abspath $(HEADERS_DIR))/spirv $@/

# The small code model makes no stubs for data, whose names could clash with a client's.
.PHONY: windows
windows: $(WINDOWS)/include
	@$(MAKE) --no-print-directory BUILD=$(WINDOWS) SPIRV_TOOLS=no SPIRV_CFLAGS='-isystem $<' \
		CC='$(WINDOWS_CC)' CFLAGS='$(WINDOWS_CFLAGS) -mcmodel=small -pedantic -Wvla' \
		LTO= CPPFLAGS= LDFLAGS= $(addprefix $(WINDOWS)/,spirv-hone.exe hone.dll)
	@cp -p $(WINDOWS)/prefixed.a $(WINDOWS)/libhone.a

# The rules of that make.

# Linux hides the internal names by a partial link, which here would damage the tables that longjmp
# unwinds by. So they get a prefix instead.
$(BUILD)/prefixed.a: $(LIBRARY_OBJECTS)
	@rm -f $@ && $(MINGW)ar qcs $@ $^
	@$(MINGW)nm --extern-only --defined-only $@ | \
		awk '$$3 ~ /^[a-z]/ && $$3 !~ /^hone_/ { print $$3, "hone__" $$3 }' | sort -u > $@.names
	$(MINGW)objcopy --redefine-syms=$@.names $@

# It needs no DLL but the system's, and gets as much stack as on Linux.
$(BUILD)/spirv-hone.exe: $(CLI_OBJECTS) $(COMMON_OBJECTS) $(BUILD)/prefixed.a
	$(LINK) -static -municode -Wl,--stack,8388608

$(BUILD)/hone.def: tools/libhone/hone.h
	{ echo EXPORTS; sed -nE 's/^HONE_API [^(]*\b(hone_\w+)\(.*/\1/p' $<; } > $@

$(BUILD)/hone.dll: $(BUILD)/hone.def $(BUILD)/prefixed.a
	$(CC) $(CFLAGS) -shared -static -o $@ -Wl,--whole-archive $^ -Wl,--no-whole-archive \
		-Wl,--out-implib,$(BUILD)/libhone.dll.a
