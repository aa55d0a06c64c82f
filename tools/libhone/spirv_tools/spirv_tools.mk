# How SPIRV-Tools gets into the library and the programs. plugin.h describes the three ways.

TOOLS_DIR := tools/libhone/spirv_tools
PLUGIN_OBJECT := $(BUILD)/$(TOOLS_DIR)/plugin.o
LOADER_OBJECT := $(BUILD)/$(TOOLS_DIR)/loader.o
STUB_OBJECT := $(BUILD)/$(TOOLS_DIR)/stub.o

# What is loaded at run time: the plugin, and those libraries of the toolchain that the system
# lacks. `make install` copies the folder, so an installation needs nothing of the checkout.
RUNTIME := $(BUILD)/hone
PLUGIN := libhone-spirv-tools-$(VERSION).so
# Raise it once `make differential` passes against a later one.
TESTED_RELEASE := 2026.4
TOOLS_FLAGS := -DTOOLS_PLUGIN='"$(PLUGIN)"' -DTOOLS_TESTED_RELEASE='"$(TESTED_RELEASE)"'

ifeq ($(SPIRV_TOOLS),no)

TOOLS_FLAGS += -DTOOLS_RELEASE='"none"'
LAZY_TOOLS := $(STUB_OBJECT)
ARCHIVED_TOOLS := $(STUB_OBJECT)
TIDY_SKIPPED += $(TOOLS_DIR)/plugin.c

else

TOOLS_RELEASE := $(shell $(PKG_CONFIG) --silence-errors --modversion SPIRV-Tools | cut -d. -f1,2)
TOOLS_FEATURES := AllowOffsetTextureOperand AllowVulkan32BitBitwise SPV_ENV_VULKAN_1_4
TOOLS_LACK := $(filter-out $(shell grep -Fso $(addprefix -e ,$(TOOLS_FEATURES)) \
	$(TOOLS_INCLUDEDIR)/spirv-tools/libspirv.h),$(TOOLS_FEATURES))
TOOLS_FLAGS += -DTOOLS_RELEASE='"$(TOOLS_RELEASE)"' $(addprefix -DTOOLS_LACK_,$(TOOLS_LACK))

SHARED_TOOLS := $(wildcard $(TOOLS_LIBDIR)/libSPIRV-Tools.so)
ifneq ($(if $(TOOLS_SEARCH),,$(SHARED_TOOLS)),)
TOOLS_FLAGS += -DTOOLS_SYSTEM_FILE='"$(SHARED_TOOLS)"' \
	-DTOOLS_SYSTEM_FILE_BYTES=$(shell wc -c < $(SHARED_TOOLS))
endif

# The package's own list names its optimizer, which is never linked. An archive needs C++'s runtime.
TOOLS_LIBS := $(TOOLS_SEARCH) -lSPIRV-Tools $(if $(SHARED_TOOLS),,-lstdc++)
LAZY_TOOLS := $(LOADER_OBJECT)
# Where SPIRV-Tools is an archive, what is linked statically holds it and so stands alone.
ARCHIVED_TOOLS := $(if $(SHARED_TOOLS),$(LOADER_OBJECT),$(PLUGIN_OBJECT))

# Each library by the name under which it is loaded, if it is shared and not the system's.
private_libraries = $(if $(TOOLS_SEARCH),$(foreach name,$(1),$(notdir $(firstword \
	$(wildcard $(addprefix $(TOOLS_LIBDIR)/lib$(name),.so.? .so.?? .so))))))
RUNTIME_LIBRARIES := $(call private_libraries,SPIRV-Tools stdc++ gcc_s)
RUNTIME_FILES = $(PLUGIN) $(RUNTIME_LIBRARIES)

# Links that were left from another toolchain would hide the system's libraries.
$(BUILD)/runtime-links: $(BUILD)/settings
	@rm -rf $(RUNTIME) && mkdir $(RUNTIME)
	@$(foreach name,$(RUNTIME_LIBRARIES),ln -s $(if $(filter /%,$(TOOLS_LIBDIR)),,--relative) \
		$(TOOLS_LIBDIR)/$(name) $(RUNTIME)/$(name) &&) touch $@

$(RUNTIME)/$(PLUGIN): $(PLUGIN_OBJECT) $(BUILD)/runtime-links
	$(LINK) -shared -Wl,--exclude-libs,ALL $(call run_path,$$ORIGIN) $(TOOLS_LIBS) -pthread

$(PLUGIN_OBJECT): | $(BUILD)/runtime-links
$(LOADER_OBJECT): | $(RUNTIME)/$(PLUGIN)

endif
