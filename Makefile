# docs/building.md describes the targets and variables.

# A checkout's own settings, such as CC and CFLAGS. Git ignores the file.
-include local.mk

VERSION := 0.1.0
ABI_VERSION := 0

BUILD ?= build
PREFIX ?= /usr/local
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy
PYTHON ?= python3

# Only gcc can finish link-time optimization in an object that any linker then takes.
ifeq ($(origin CFLAGS),undefined)
CFLAGS := -O2 -g
IS_GCC := $(findstring Free Software Foundation,$(shell $(CC) --version))
LTO ?= $(if $(IS_GCC),-flto=auto)
# On x86, gcc would clear each small struct with a string instruction that is slow to start.
CFLAGS += $(if $(and $(IS_GCC),$(filter x86_64-%,$(shell $(CC) -dumpmachine))),\
	-mstringop-strategy=libcall)
STATIC ?= yes
endif

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SUFFIXES:
.PHONY: all test clean

comma := ,
# Unlike the newer kind of run path, this one also holds for what the libraries load in turn.
run_path = -Wl,--disable-new-dtags,-rpath,'$(1)'
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^)

include tools/toolchain.mk tools/libhone/spirv_tools/spirv_tools.mk

SYSTEM_LIBS := -lm -ldl -pthread
# For the programs of the tests, which stay in the build folder and may call SPIRV-Tools themselves.
LIBS := $(call run_path,$(abspath $(RUNTIME))) $(TOOLS_LIBS) $(SYSTEM_LIBS)

GENERATED := $(BUILD)/generated
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-dangling-else \
	$(if $(WERROR),-Werror)
SOURCE_FLAGS := -std=c11 -D_POSIX_C_SOURCE=200809L -D_DEFAULT_SOURCE -DHONE_VERSION='"$(VERSION)"' \
	-DHEADERS_VERSION='"$(HEADERS_VERSION)"' $(TOOLS_FLAGS) \
	-I. -Itools/libhone -I$(GENERATED) $(SPIRV_CFLAGS) $(CPPFLAGS)
# Folded floats must not depend on whether the compiler fuses a multiplication and an addition.
ALL_CFLAGS := $(SOURCE_FLAGS) -ffp-contract=off -fPIC -fvisibility=hidden $(WARNINGS) $(CFLAGS)

objects_of = $(patsubst %.c,$(BUILD)/%.o,$(sort $(1)))

# All is rebuilt when these change, so objects made from two sets of headers never meet.
SETTINGS = $(CC) $(ALL_CFLAGS) $(LTO) $(STATIC) $(LDFLAGS) $(LIBS) $(RUNTIME_LIBRARIES)
$(BUILD)/settings: dependencies
	@mkdir -p $(@D)
	@echo '$(subst ',,$(SETTINGS))' | cmp -s - $@ || echo '$(subst ',,$(SETTINGS))' > $@

# The library

# CMakeLists.txt reads this line, and those of the versions.
LIBRARY_FOLDERS := ir passes tools/libhone
CORE_OBJECTS := $(filter-out $(PLUGIN_OBJECT) $(LOADER_OBJECT) $(STUB_OBJECT),\
	$(call objects_of,$(shell find $(LIBRARY_FOLDERS) -name '*.c'))) $(GENERATED)/grammar_tables.o
LIBRARY_OBJECTS := $(CORE_OBJECTS) $(LAZY_TOOLS)
SONAME := libhone.so.$(ABI_VERSION)

$(GENERATED)/grammar_names.h $(GENERATED)/grammar_tables.c &: ir/grammar/generate_grammar.py \
		ir/grammar/newer_names.txt ir/grammar/effects.txt $(BUILD)/settings
	$(PYTHON) $(filter ir/%,$^) $(HEADERS_DIR)/spirv/unified1 $(GENERATED)

$(GENERATED)/%.o: $(GENERATED)/%.c
	$(CC) $(ALL_CFLAGS) $(OBJECT_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.o: %.c $(BUILD)/settings | $(GENERATED)/grammar_names.h
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(OBJECT_FLAGS) -MMD -MP -c $< -o $@

$(CORE_OBJECTS): private OBJECT_FLAGS := $(LTO)

$(BUILD)/core.o: $(CORE_OBJECTS)
	@echo 'link $@'
	@$(if $(LTO),$(CC) $(ALL_CFLAGS) $(LTO) -flinker-output=nolto-rel -nostdlib,$(LD)) -r -o $@ $^

$(BUILD)/hone.o: $(BUILD)/core.o
	$(OBJCOPY) --wildcard --keep-global-symbol='hone_*' $< $@

# libcore.a is the same code with its internals in reach, for tests.
$(BUILD)/libcore.a: $(BUILD)/core.o $(LAZY_TOOLS)
$(BUILD)/libhone.a: $(BUILD)/hone.o $(ARCHIVED_TOOLS)
$(BUILD)/libcore.a $(BUILD)/libhone.a:
	rm -f $@ && $(AR) rcs $@ $^

$(BUILD)/$(SONAME): $(BUILD)/hone.o $(LAZY_TOOLS) tools/libhone/exports.map
	$(LINK) -shared -Wl,-soname,$(SONAME),--version-script,tools/libhone/exports.map $(SYSTEM_LIBS)

$(BUILD)/libhone.so: $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

# The programs

COMMON_OBJECTS := $(call objects_of,$(wildcard tools/common/*.c))
CLI_OBJECTS := $(call objects_of,$(wildcard tools/spirv-hone/*.c))
PROGRAM_OBJECTS := $(COMMON_OBJECTS) $(CLI_OBJECTS)

# Starting takes most of a run on a small shader. A static program starts soonest, but can load
# nothing, so beside a shared SPIRV-Tools it is only spared its relocations.
IS_STATIC := $(and $(filter yes,$(STATIC)),$(if $(SHARED_TOOLS),,yes),\
	$(filter /%,$(shell $(CC) -print-file-name=libc.a)))
START_FLAGS := $(if $(IS_STATIC),-static $(TOOLS_LIBS),$(if $(filter yes,$(STATIC)),-no-pie))

$(BUILD)/spirv-hone: $(CLI_OBJECTS) $(COMMON_OBJECTS) $(BUILD)/hone.o \
		$(if $(IS_STATIC),$(ARCHIVED_TOOLS),$(LAZY_TOOLS))
	$(LINK) $(START_FLAGS) $(SYSTEM_LIBS)

all: $(BUILD)/spirv-hone $(BUILD)/libhone.a $(BUILD)/libhone.so

clean:
	rm -rf $(BUILD)

include tools/spirv-opt-shim/shim.mk tools/windows/windows.mk
include tools/glslang-hone/driver.mk tools/packaging/packaging.mk tools/lint/lint.mk
include tools/wasm/wasm.mk

# Each folder of tests adds what `make test` must run to TEST_TARGETS.
-include $(wildcard tests/*/*.mk)

# Most tests are written in assembly.
test: $(if $(filter no,$(SPIRV_TOOLS)),test-without-tools,$(TEST_TARGETS))

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
