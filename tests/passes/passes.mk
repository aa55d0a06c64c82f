# Text cases. CASES names folders or files under tests/passes; the default is all of them.

CASE_FILES = $(sort $(shell find $(addprefix tests/passes/,$(or $(CASES),.)) -name '*.spvasm'))

$(BUILD)/text-cases: $(call objects_of,$(wildcard tests/passes/*.c)) $(COMMON_OBJECTS) \
		$(BUILD)/libcore.a
	$(LINK) $(CHECK_LIBS) $(LIBS)

.PHONY: test-cases update-cases
test-cases: $(BUILD)/text-cases
	@$< $(if $(CASES),,--every-rule) $(CASE_FILES)

update-cases: $(BUILD)/text-cases
	@$< --update $(CASE_FILES)

TEST_TARGETS += test-cases
