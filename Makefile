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
.PHONY: all test clean dependencies

# Dependencies

HEADERS_DIR := $(shell $(PKG_CONFIG) --silence-errors --variable=includedir SPIRV-Headers)
TOOLS_LIBDIR := $(shell $(PKG_CONFIG) --silence-errors --variable=libdir SPIRV-Tools)
SPIRV_CFLAGS := $(patsubst -I%,-isystem %,\
	$(shell $(PKG_CONFIG) --silence-errors --cflags SPIRV-Headers SPIRV-Tools))
TOOLS_SEARCH := $(shell $(PKG_CONFIG) --silence-errors --libs-only-L SPIRV-Tools)
comma := ,
TOOLS_RPATH := $(patsubst -L%,-Wl$(comma)-rpath$(comma)%,$(TOOLS_SEARCH))
# The package's own list names its optimizer, which is never linked. An archive needs C++'s runtime.
TOOLS_ARE_SHARED := $(wildcard $(TOOLS_LIBDIR)/libSPIRV-Tools.so)
TOOLS_LIBS := $(TOOLS_SEARCH) $(TOOLS_RPATH) -lSPIRV-Tools
LIBS := $(TOOLS_LIBS) $(if $(TOOLS_ARE_SHARED),,-lstdc++) -lm -pthread

# Tests take glslangValidator, spirv-val and the like from the same set as the library.
ifneq ($(TOOLS_SEARCH),)
export PATH := $(shell $(PKG_CONFIG) --variable=prefix SPIRV-Tools)/bin:$(PATH)
endif

GENERATED := $(BUILD)/generated
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wno-dangling-else \
	$(if $(WERROR),-Werror)
TOOLS_HEADER := $(shell $(PKG_CONFIG) --silence-errors --variable=includedir SPIRV-Tools)/spirv-tools/libspirv.h
TOOLS_HAVE := $(addprefix -DHAVE_,$(shell grep -Eso \
	'spvValidatorOptionsSetAllow(OffsetTextureOperand|Vulkan32BitBitwise)' $(TOOLS_HEADER)))
SOURCE_FLAGS := -std=c11 -D_POSIX_C_SOURCE=200809L -D_DEFAULT_SOURCE -DHONE_VERSION='"$(VERSION)"' \
	-I. -Itools/libhone -I$(GENERATED) $(SPIRV_CFLAGS) $(TOOLS_HAVE) $(CPPFLAGS)
# Folded floats must not depend on whether the compiler fuses a multiplication and an addition.
ALL_CFLAGS := $(SOURCE_FLAGS) -ffp-contract=off -fPIC -fvisibility=hidden $(WARNINGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(filter %.a,$^)

objects_of = $(patsubst %.c,$(BUILD)/%.o,$(sort $(1)))

# All is rebuilt when these change, so objects made from two sets of headers never meet.
SETTINGS := $(CC) $(ALL_CFLAGS) $(LTO) $(STATIC) $(LDFLAGS) $(LIBS)
$(BUILD)/settings: dependencies
	@mkdir -p $(@D)
	@echo '$(subst ',,$(SETTINGS))' | cmp -s - $@ || echo '$(subst ',,$(SETTINGS))' > $@

dependencies:
	@test -n '$(HEADERS_DIR)' -a -n '$(TOOLS_LIBDIR)' || { echo 'pkg-config finds no SPIRV-Headers' \
		'or no SPIRV-Tools. On Debian, tools/install-dependencies installs them.' >&2; exit 1; }

# The library

LIBRARY_OBJECTS := $(call objects_of,$(shell find ir passes tools/libhone -name '*.c')) \
	$(GENERATED)/grammar_tables.o
SONAME := libhone.so.$(ABI_VERSION)

$(GENERATED)/grammar_names.h $(GENERATED)/grammar_tables.c &: ir/grammar/generate_grammar.py \
		ir/grammar/newer_names.txt ir/grammar/effects.txt $(BUILD)/settings
	$(PYTHON) $(filter ir/%,$^) $(HEADERS_DIR)/spirv/unified1 $(GENERATED)

$(GENERATED)/%.o: $(GENERATED)/%.c
	$(CC) $(ALL_CFLAGS) $(OBJECT_FLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.o: %.c $(BUILD)/settings | $(GENERATED)/grammar_names.h
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(OBJECT_FLAGS) -MMD -MP -c $< -o $@

$(LIBRARY_OBJECTS): private OBJECT_FLAGS := $(LTO)

# -d places common symbols, which could not be hidden otherwise.
$(BUILD)/core.o: $(LIBRARY_OBJECTS)
	@echo 'link $@'
	@$(if $(LTO),$(CC) $(ALL_CFLAGS) $(LTO) -flinker-output=nolto-rel -nostdlib -Wl$(comma)-d,\
		$(LD) -d) -r -o $@ $^

$(BUILD)/hone.o: $(BUILD)/core.o
	$(OBJCOPY) --wildcard --keep-global-symbol='hone_*' $< $@

# libcore.a is the same code with its internals in reach, for tests.
$(BUILD)/libcore.a $(BUILD)/libhone.a: $(BUILD)/lib%.a: $(BUILD)/%.o
	rm -f $@ && $(AR) rcs $@ $<

$(BUILD)/$(SONAME): $(BUILD)/hone.o tools/libhone/exports.map
	$(LINK) -shared -Wl,-soname,$(SONAME),--version-script,tools/libhone/exports.map $(LIBS)

$(BUILD)/libhone.so: $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

# The programs

COMMON_OBJECTS := $(call objects_of,$(wildcard tools/common/*.c))
CLI_OBJECTS := $(call objects_of,$(wildcard tools/spirv-hone/*.c))
PROGRAM_OBJECTS := $(COMMON_OBJECTS) $(CLI_OBJECTS)

# Loading the C++ runtime takes longer than optimizing a shader does.
CAN_BE_STATIC := $(if $(TOOLS_ARE_SHARED),,$(filter /%,$(shell $(CC) -print-file-name=libc.a)))
STATIC_FLAGS := $(if $(and $(filter yes,$(STATIC)),$(CAN_BE_STATIC)),-static)

$(BUILD)/spirv-hone: $(CLI_OBJECTS) $(COMMON_OBJECTS) $(BUILD)/libhone.a
	$(LINK) $(STATIC_FLAGS) $(LIBS)

all: $(BUILD)/spirv-hone $(BUILD)/libhone.a $(BUILD)/libhone.so

clean:
	rm -rf $(BUILD)

include tools/glslang-hone/driver.mk tools/packaging/packaging.mk tools/lint/lint.mk

# Each folder of tests adds what `make test` must run to TEST_TARGETS.
-include $(wildcard tests/*/*.mk)

test: $(TEST_TARGETS)

-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
