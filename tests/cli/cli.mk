# The programs, as a user runs them. ONLY picks tests by a part of their name.

.PHONY: test-cli
test-cli: $(addprefix $(BUILD)/,$(PROGRAMS))
	HONE_BUILD=$(abspath $(BUILD)) $(PYTHON) -m unittest discover --start-directory tests/cli \
		$(if $(ONLY),-k $(ONLY))

TEST_TARGETS += test-cli

# The part that needs no assembler in the programs.
.PHONY: test-without-tools
test-without-tools: $(BUILD)/spirv-hone
	HONE_BUILD=$(abspath $(BUILD)) $(PYTHON) -m unittest discover --start-directory tests/cli \
		--pattern test_validator.py

# tests/execution/test_driver.py runs the driver's output.
test-execution: $(addprefix $(BUILD)/,$(PROGRAMS))
