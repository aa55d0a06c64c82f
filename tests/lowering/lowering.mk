# Holds the lowering passes to their promises. `make test-lowering` does so on the shaders here, and
# `make lowering-corpus CORPUS=dir` on every module under a folder.

LOWERING_SHADERS := $(wildcard tests/lowering/shaders/*)
LOWERING_MODULES := $(LOWERING_SHADERS:%=$(BUILD)/%.old.spv) $(LOWERING_SHADERS:%=$(BUILD)/%.new.spv)

# The old form has BufferBlock. The new one has OpCopyLogical, full interface lists and debug info.
$(BUILD)/tests/lowering/%.old.spv: tests/lowering/%
	@mkdir -p $(@D)
	@glslangValidator --quiet --target-env $(if $(filter %.mesh,$<),spirv1.4,spirv1.0) -V -o $@ $<

$(BUILD)/tests/lowering/%.new.spv: tests/lowering/%
	@mkdir -p $(@D)
	@glslangValidator --quiet --target-env vulkan1.3 -g -V -o $@ $<

$(BUILD)/check-lowering: $(call objects_of,$(wildcard tests/lowering/*.c)) $(COMMON_OBJECTS) \
		$(BUILD)/libcore.a
	$(LINK) $(LIBS)

.PHONY: test-lowering lowering-corpus
test-lowering: $(BUILD)/check-lowering $(LOWERING_MODULES)
	@$^

lowering-corpus: $(BUILD)/check-lowering
	@find $(CORPUS) -name '*.spv' -exec $< {} +

TEST_TARGETS += test-lowering
