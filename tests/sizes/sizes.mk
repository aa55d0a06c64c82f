# The size of each test shader after the pipelines, against sizes.txt.

SIZES := HONE_BUILD=$(abspath $(BUILD)) PYTHONPATH=tests/execution $(PYTHON) tests/sizes/sizes.py

.PHONY: test-sizes update-sizes
test-sizes: $(BUILD)/spirv-hone
	@$(SIZES)

update-sizes: $(BUILD)/spirv-hone
	@$(SIZES) --update

TEST_TARGETS += test-sizes
