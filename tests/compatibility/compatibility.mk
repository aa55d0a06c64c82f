# Runs spirv-opt's flags through both tools, and legalizes HLSL. docs/testing.md describes them.

COMPATIBILITY_PYTHON := HONE_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests/execution $(PYTHON)

.PHONY: test-compatibility side-by-side
test-compatibility: $(BUILD)/spirv-hone
	$(COMPATIBILITY_PYTHON) -m unittest discover --start-directory tests/compatibility \
		$(if $(ONLY),-k $(ONLY))

# PEER is the prefix under which spirv-opt is installed; without it, the one on the PATH is used.
side-by-side: $(BUILD)/spirv-hone
	$(COMPATIBILITY_PYTHON) tests/compatibility/side_by_side.py \
		$(if $(PEER),--peer $(PEER)/bin/spirv-opt) $(SIDE_OPTIONS) $(CORPUS)

TEST_TARGETS += test-compatibility
