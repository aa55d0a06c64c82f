# `make mutation-score CORPUS=dir` measures how many seeded faults --compare catches.

MUTANTS ?= 10

$(BUILD)/mutation-score: $(call objects_of,$(wildcard tests/compare/*.c)) $(COMMON_OBJECTS) \
		$(BUILD)/libcore.a
	$(LINK) $(LIBS)

.PHONY: mutation-score
mutation-score: $(BUILD)/mutation-score
	@test -n '$(CORPUS)' || { echo 'Name a folder of modules with CORPUS=dir.' >&2; exit 2; }
	@$< $(MUTANTS) 80 $(sort $(if $(CORPUS),$(shell find $(CORPUS) -name '*.spv')))

# `make test` does the same on the benchmark's realistic shaders. Its floor is lower, as the sample
# is small and changes with the optimizer's output.
$(BUILD)/tests/compare/%.spv: tests/bench/shaders/%
	@mkdir -p $(@D)
	@glslangValidator --quiet --target-env vulkan1.1 -V -o $@ $<

.PHONY: test-mutations
test-mutations: $(BUILD)/mutation-score \
		$(patsubst %,$(BUILD)/tests/compare/%.spv,pbr.frag path-tracer.comp)
	@$< 15 60 $(filter %.spv,$^)

TEST_TARGETS += test-mutations
