# docs/testing.md describes these targets.

# The validator is held against this release, and against any later one.
TOOLS_ARE_CURRENT = $(filter $(TESTED_RELEASE),$(firstword \
	$(shell printf '%s\n' $(TESTED_RELEASE) $(TOOLS_RELEASE) | sort -V)))

$(BUILD)/differential: $(call objects_of,tests/validator/differential.c tests/validator/mutator.c \
		tests/fuzz/samples.c tests/fuzz/mutate.c tests/fuzz/subject.c) $(COMMON_OBJECTS) \
		$(BUILD)/libcore.a
	$(LINK) $(LIBS)

SEED ?= 1
REFUSED ?= 10000
VALIDATOR_SAMPLES = $(FUZZ_SAMPLES) $(sort $(wildcard tests/validator/rules/*.spvasm))

.PHONY: test-rules differential
test-rules: $(BUILD)/spirv-hone
	HONE_BUILD=$(abspath $(BUILD)) TOOLS_ARE_CURRENT=$(TOOLS_ARE_CURRENT) \
		$(PYTHON) -m unittest discover --start-directory tests/validator

differential: $(BUILD)/differential
	@mkdir -p $(BUILD)/disagreements
	@$(if $(TOOLS_ARE_CURRENT),$< $(SEED) $(REFUSED) $(BUILD)/disagreements $(VALIDATOR_SAMPLES) \
		$(if $(CORPUS),$$(find $(CORPUS) -name '*.spv' | sort)),\
		echo 'differential: skipped, as SPIRV-Tools $(TOOLS_RELEASE) is older than $(TESTED_RELEASE)')

TEST_TARGETS += test-rules differential
