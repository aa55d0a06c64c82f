# Tests of --target against real consumers. docs/testing.md describes them.

# Where wgpu-native and its headers are installed. Without them, the tests that need them skip.
WGPU_PREFIX ?= $(CONDA_PREFIX)
HAS_WGPU := $(wildcard $(WGPU_PREFIX)/include/wgpu.h)
WGPU_CFLAGS := -isystem $(WGPU_PREFIX)/include
WGPU_LIBS := $(WGPU_PREFIX)/lib/libwgpu_native.so -Wl,-rpath,$(WGPU_PREFIX)/lib
TIDY_FLAGS += $(if $(HAS_WGPU),$(WGPU_CFLAGS))
TIDY_SKIPPED += $(if $(HAS_WGPU),,tests/targets/wgpu_accepts.c)

TARGETS_PROGRAMS := $(BUILD)/spirv-hone $(if $(HAS_WGPU),$(BUILD)/wgpu-accepts)
TARGETS_PYTHON := HONE_BUILD=$(abspath $(BUILD)) MESA_SHADER_CACHE_DISABLE=true $(PYTHON)

# Built without CFLAGS: a sanitizer would report on the driver, and this links none of the library.
$(BUILD)/wgpu-accepts: tests/targets/wgpu_accepts.c tests/targets/wgpu_device.c
	@mkdir -p $(@D)
	$(CC) -std=c11 -O1 -I. $(WGPU_CFLAGS) $(WARNINGS) -o $@ $^ $(WGPU_LIBS)

.PHONY: acceptance
acceptance: $(TARGETS_PROGRAMS)
	@$(TARGETS_PYTHON) tests/targets/acceptance.py $(CORPUS) $(ACCEPTANCE_OPTIONS)

.PHONY: test-targets
test-targets: $(TARGETS_PROGRAMS)
	$(TARGETS_PYTHON) -m unittest discover --start-directory tests/targets $(if $(ONLY),-k $(ONLY))

TEST_TARGETS += test-targets
