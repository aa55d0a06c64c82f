# Tests that run shaders before and after the passes. docs/testing.md describes them.

EXECUTION_DIR := $(BUILD)/execution
RUNNER_SOURCES := tests/execution/runner
EXECUTION_PROGRAMS := $(BUILD)/spirv-hone $(EXECUTION_DIR)/run-on-vulkan \
	$(EXECUTION_DIR)/run-in-interpreter
# Each shader runs once: optimizing its machine code would not pay, nor would caching it.
EXECUTION_PYTHON := HONE_BUILD=$(abspath $(BUILD)) GALLIVM_PERF=nopt LP_NUM_THREADS=0 \
	MESA_SHADER_CACHE_DISABLE=true $(PYTHON)

# Built without CFLAGS: a sanitizer would report on the driver, and this links none of the library.
$(EXECUTION_DIR)/run-on-vulkan: $(wildcard $(addprefix $(RUNNER_SOURCES)/,job.* *vulkan*))
	@mkdir -p $(@D)
	$(CC) -std=c11 -O1 -I. $(WARNINGS) -o $@ $(filter %.c,$^) -lvulkan -lm

$(EXECUTION_DIR)/run-in-interpreter: $(call objects_of,$(RUNNER_SOURCES)/job.c \
		$(RUNNER_SOURCES)/run_in_interpreter.c) $(BUILD)/libcore.a
	@mkdir -p $(@D)
	$(LINK) $(LIBS)

.PHONY: test-execution test-random
test-execution: $(EXECUTION_PROGRAMS)
	$(EXECUTION_PYTHON) -m unittest discover --start-directory tests/execution $(if $(ONLY),-k $(ONLY))

test-random: $(EXECUTION_PROGRAMS)
	$(EXECUTION_PYTHON) tests/execution/random_programs.py $(RANDOM_OPTIONS)

TEST_TARGETS += test-execution
