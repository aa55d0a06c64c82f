# The programs, as a user runs them. ONLY picks tests by a part of their name.

.PHONY: test-cli
test-cli: $(addprefix $(BUILD)/,$(PROGRAMS))
	HONE_BUILD=$(abspath $(BUILD)) $(PYTHON) -m unittest discover --start-directory tests/cli \
		$(if $(ONLY),-k $(ONLY))

TEST_TARGETS += test-cli

# tests/execution/test_driver.py runs the driver's output.
test-execution: $(addprefix $(BUILD)/,$(PROGRAMS))
