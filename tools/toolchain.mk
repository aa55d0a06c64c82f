# Finds SPIRV-Headers and SPIRV-Tools: on the user's PKG_CONFIG_PATH, else in the toolchain that
# tools/choose-toolchain has prepared, else among the distribution's packages.

TOOLCHAIN_DIR := .toolchain/$(or $(SPIRV_TOOLCHAIN),chosen)
ifneq ($(wildcard $(TOOLCHAIN_DIR)/SPIRV-Tools.pc),)
override PKG_CONFIG := env PKG_CONFIG_PATH='$(if $(PKG_CONFIG_PATH),$(PKG_CONFIG_PATH):)$(TOOLCHAIN_DIR)' \
	$(PKG_CONFIG)
else ifneq ($(filter-out distribution,$(SPIRV_TOOLCHAIN)),)
$(error the toolchain $(SPIRV_TOOLCHAIN) is not prepared: run tools/choose-toolchain $(SPIRV_TOOLCHAIN))
endif

package_variable = $(shell $(PKG_CONFIG) --silence-errors --variable=$(2) $(1))

SPIRV_PACKAGES := SPIRV-Headers $(if $(filter no,$(SPIRV_TOOLS)),,SPIRV-Tools)
SPIRV_CFLAGS := $(patsubst -I%,-isystem %,\
	$(shell $(PKG_CONFIG) --silence-errors --cflags $(SPIRV_PACKAGES)))

HEADERS_DIR := $(call package_variable,SPIRV-Headers,includedir)
# The package's own version has long stood still, so only tools/choose-toolchain knows the release.
HEADERS_RELEASE := $(call package_variable,SPIRV-Headers,release)
GRAMMAR_NUMBERS := $(shell sed -nE 's/^  "(major_version|minor_version|revision)" *: *([0-9]+).*/\2/p' \
	$(HEADERS_DIR)/spirv/unified1/spirv.core.grammar.json 2>/dev/null)
HEADERS_VERSION := $(strip SPIR-V $(word 1,$(GRAMMAR_NUMBERS)).$(word 2,$(GRAMMAR_NUMBERS)) \
	revision $(word 3,$(GRAMMAR_NUMBERS)) $(if $(HEADERS_RELEASE),(SPIRV-Headers $(HEADERS_RELEASE))))

ifneq ($(SPIRV_TOOLS),no)
TOOLS_INCLUDEDIR := $(call package_variable,SPIRV-Tools,includedir)
TOOLS_LIBDIR := $(call package_variable,SPIRV-Tools,libdir)
# Empty for the system's.
TOOLS_SEARCH := $(shell $(PKG_CONFIG) --silence-errors --libs-only-L SPIRV-Tools)
endif

# Tests take glslangValidator, spirv-val and the like from the same set as the library.
ifneq ($(TOOLS_SEARCH),)
export PATH := $(abspath $(call package_variable,SPIRV-Tools,prefix))/bin:$(PATH)
endif

.PHONY: dependencies
dependencies:
	@for package in $(SPIRV_PACKAGES); do $(PKG_CONFIG) --exists $$package || { \
		echo "pkg-config finds no $$package: run tools/install-dependencies" >&2; exit 1; }; done
