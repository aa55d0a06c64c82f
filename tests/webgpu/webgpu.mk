# Tests of --reflect, and of shaders that run on Vulkan before --target=webgpu and on wgpu after.
# tests/targets/targets.mk looks for wgpu.

WGPU_RUNNER_SOURCES := tests/webgpu/run_on_wgpu.c tests/targets/wgpu_device.c
TIDY_SKIPPED += $(if $(HAS_WGPU),,$(WGPU_RUNNER_SOURCES))

# Built without CFLAGS: a sanitizer would report on the driver, and this links none of the library.
$(BUILD)/execution/run-on-wgpu: $(WGPU_RUNNER_SOURCES) $(wildcard tests/execution/runner/job.*)
	@mkdir -p $(@D)
	$(CC) -std=c11 -O1 -I. $(WGPU_CFLAGS) $(WARNINGS) -o $@ $(filter %.c,$^) $(WGPU_LIBS) -lm

.PHONY: test-webgpu
test-webgpu: $(BUILD)/spirv-hone \
		$(if $(HAS_WGPU),$(BUILD)/execution/run-on-vulkan $(BUILD)/execution/run-on-wgpu)
	$(if $(HAS_WGPU),,@echo "Skipping the tests that run on wgpu: WGPU_PREFIX does not hold it.")
	HAS_WGPU=$(HAS_WGPU) PYTHONPATH=tests/execution $(EXECUTION_PYTHON) -m unittest discover \
		--start-directory tests/webgpu $(if $(ONLY),-k $(ONLY))

TEST_TARGETS += test-webgpu
