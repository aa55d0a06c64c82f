# Tests of --pipeline. ONLY picks tests by a part of their name.

$(BUILD)/compare-pipelines: $(call objects_of,tests/stages/compare_pipelines.c) \
		$(COMMON_OBJECTS) $(BUILD)/libcore.a
	$(LINK) $(LIBS)

.PHONY: test-stages
test-stages: $(addprefix $(BUILD)/,$(PROGRAMS)) $(BUILD)/compare-pipelines \
		$(BUILD)/execution/run-on-vulkan
	PYTHONPATH=tests/execution $(EXECUTION_PYTHON) -m unittest discover \
		--start-directory tests/stages $(if $(ONLY),-k $(ONLY))

TEST_TARGETS += test-stages
