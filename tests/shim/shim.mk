# The stand-in for libSPIRV-Tools-opt, and glslc-hone. GLSLC names a glslc that is not on the path.

ifeq ($(SHIM),yes)
SHIM_CLIENTS := $(BUILD)/shim/client $(if $(filter yes,$(GLSLANG)),$(BUILD)/shim/compiler)

$(BUILD)/shim/client: $(BUILD)/tests/shim/client.o $(SHIM_LIBRARY)
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/shim/compiler: $(BUILD)/tests/shim/compiler.o $(SHIM_ARCHIVE)
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $(LDFLAGS) -o $@ $< $(TOOLS_SEARCH) \
		$(filter-out -l$(SHIM_NAME:lib%=%),$(GLSLANG_LIBS)) $(SHIM_ARCHIVE) $(LIBS)

.PHONY: test-shim
test-shim: $(SHIM_CLIENTS) $(addprefix $(BUILD)/,$(PROGRAMS)) $(EXECUTION_PROGRAMS)
	$(BUILD)/shim/client
	SHIM_HEADER=$(SHIM_HEADER) PYTHONPATH=tests/execution:tests/cli $(EXECUTION_PYTHON) \
		-m unittest discover --start-directory tests/shim $(if $(ONLY),-k $(ONLY))
endif

TIDY_SKIPPED += $(if $(filter yes,$(GLSLANG)),,tests/shim/compiler.c)
