# The stand-in for libSPIRV-Tools-opt is built where SPIRV-Tools' headers are. SHIM=no leaves it out.

SHIM_DIR := tools/spirv-opt-shim
SHIM_HEADER := $(TOOLS_INCLUDEDIR)/spirv-tools/optimizer.hpp
SHIM ?= $(if $(and $(TOOLS_INCLUDEDIR),$(wildcard $(SHIM_HEADER))),yes,no)

ifeq ($(SHIM),yes)
# The compiler that goes with CC, so that both halves have one sanitizer runtime.
ifeq ($(origin CXX),default)
CXX := $(or $(if $(findstring clang,$(CC)),$(subst clang,clang++,$(CC))),\
	$(if $(findstring gcc,$(CC)),$(subst gcc,g++,$(CC))),$(CXX))
endif
CXXFLAGS ?= $(CFLAGS)

# Which methods have an overload that takes preserve_interface.
SHIM_FEATURES := $(foreach method,RegisterSizePasses RegisterPassFromFlag,\
	$(shell grep -q '$(method).*bool preserve_interface' $(SHIM_HEADER) && echo -DHAVE_$(method)_bool))
CXX_SOURCE_FLAGS := -std=c++17 $(filter-out -std=%,$(SOURCE_FLAGS)) $(SHIM_FEATURES) \
	$(filter-out %-prototypes,$(WARNINGS))

SHIM_NAME := libSPIRV-Tools-opt
SHIM_OBJECTS := $(patsubst %.cpp,$(BUILD)/%.o,$(wildcard $(SHIM_DIR)/*.cpp))
SHIM_PARTS := $(SHIM_OBJECTS) $(BUILD)/hone.o $(PLUGIN_OBJECT)
SHIM_LIBRARY := $(RUNTIME)/$(SHIM_NAME).so
SHIM_ARCHIVE := $(RUNTIME)/$(SHIM_NAME).a
PROGRAM_OBJECTS += $(SHIM_OBJECTS)
RUNTIME_FILES += $(SHIM_NAME).so $(SHIM_NAME).a

# Programs in C load it too, and they lack the runtime that checks vptrs.
$(BUILD)/%.o: %.cpp $(BUILD)/settings
	@mkdir -p $(@D)
	$(CXX) $(CXX_SOURCE_FLAGS) -fPIC $(CXXFLAGS) -fno-sanitize=vptr -MMD -MP -c $< -o $@

# With the original's name, so that where this one is preloaded that one is never loaded.
$(SHIM_LIBRARY): $(SHIM_PARTS) $(SHIM_DIR)/exports.map
	$(CXX) $(CXXFLAGS) $(LDFLAGS) -shared -o $@ $(SHIM_PARTS) $(call run_path,$$ORIGIN) \
		-Wl,-soname,$(@F),--version-script,$(SHIM_DIR)/exports.map,--exclude-libs,ALL \
		$(TOOLS_LIBS) $(SYSTEM_LIBS)

$(SHIM_ARCHIVE): $(SHIM_PARTS)
	rm -f $@ && $(AR) rcs $@ $(SHIM_PARTS)

$(SHIM_LIBRARY) $(SHIM_ARCHIVE): $(BUILD)/runtime-links
all install: $(SHIM_LIBRARY) $(SHIM_ARCHIVE)
else
TIDY_SKIPPED += $(SHIM_DIR)/% tests/shim/%
endif
