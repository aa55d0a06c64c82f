# docs/testing.md describes these targets.

FUZZ_SAMPLES = $(sort $(shell find tests/passes -name '*.spvasm'))
FUZZ_SUPPORT := $(call objects_of,tests/fuzz/mutate.c tests/fuzz/subject.c tests/fuzz/trial.c)
SAMPLE_SUPPORT := $(call objects_of,tests/fuzz/samples.c) $(FUZZ_SUPPORT) $(COMMON_OBJECTS)

$(BUILD)/damaged-modules: $(BUILD)/tests/fuzz/damaged_modules.o $(SAMPLE_SUPPORT) $(BUILD)/libcore.a
	$(LINK) $(LIBS)

# With no chunks, each allocation from an arena is one that can fail.
$(BUILD)/tests/fuzz/unchunked_arena.o: ir/base/context.c $(BUILD)/settings | $(GENERATED)/grammar_names.h
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -DCHUNK_BYTES=0 -MMD -MP -c $< -o $@

$(BUILD)/out-of-memory: $(BUILD)/tests/fuzz/out_of_memory.o $(BUILD)/tests/fuzz/unchunked_arena.o \
		$(SAMPLE_SUPPORT) $(filter-out %/ir/base/context.o,$(LIBRARY_OBJECTS))
	$(LINK) $(LTO) $(patsubst %,-Wl$(comma)--wrap=%,malloc calloc free) $(LIBS)

DAMAGED_COPIES ?= 1000

.PHONY: test-damaged test-out-of-memory fuzz
test-damaged: $(BUILD)/damaged-modules $(BUILD)/spirv-hone
	@$< $(BUILD)/spirv-hone $(BUILD)/damaged $(DAMAGED_COPIES) $(FUZZ_SAMPLES)

test-out-of-memory: $(BUILD)/out-of-memory
	@$< tests/fuzz/out_of_memory.spvasm

TEST_TARGETS += test-damaged test-out-of-memory

TARGET ?= passes
FUZZ_SECONDS ?= 60
FUZZ_CC ?= clang
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_CFLAGS := -O1 -gline-tables-only -DCHUNK_BYTES=0 -fno-sanitize-recover=all \
	-fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-coverage=trace-cmp

$(BUILD)/fuzz-reader $(BUILD)/fuzz-passes: $(BUILD)/fuzz-%: $(BUILD)/tests/fuzz/fuzz_%.o \
		$(FUZZ_SUPPORT) $(LIBRARY_OBJECTS)
	@$(LINK) -fsanitize=fuzzer $(LIBS)

# The mutator's own paths are no guide to the fuzzer.
ifneq ($(findstring fuzzer-no-link,$(CFLAGS)),)
$(FUZZ_SUPPORT): OBJECT_FLAGS = -O2 -fno-sanitize=all
endif

fuzz: $(BUILD)/spirv-hone
	$(MAKE) BUILD=$(FUZZ_BUILD) CC='$(FUZZ_CC)' CFLAGS='$(FUZZ_CFLAGS)' $(FUZZ_BUILD)/fuzz-$(TARGET)
	$(PYTHON) tests/fuzz/seeds.py $< $(FUZZ_BUILD)/seeds
	@mkdir -p $(FUZZ_BUILD)/corpus-$(TARGET)
	$(FUZZ_BUILD)/fuzz-$(TARGET) -max_total_time=$(FUZZ_SECONDS) -timeout=120 -max_len=16384 \
		-artifact_prefix=$(FUZZ_BUILD)/ $(FUZZ_BUILD)/corpus-$(TARGET) \
		$(FUZZ_BUILD)/seeds/$(if $(filter reader,$(TARGET)),modules,trials)
