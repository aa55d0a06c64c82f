# Compiles and runs SPIRV-Cross's GLSL and ESSL on Mesa. Without EGL's headers, those tests skip.

HAS_EGL := $(and $(wildcard /usr/include/EGL/egl.h),$(wildcard /usr/include/GLES3/gl32.h))
TIDY_SKIPPED += $(if $(HAS_EGL),,tests/targets/run_on_gl.c)
OPENGL_PROGRAMS := $(if $(HAS_EGL),$(BUILD)/run-on-gl) $(BUILD)/execution/run-on-vulkan

# Built without CFLAGS: a sanitizer would report on the driver, and this links none of the library.
$(BUILD)/run-on-gl: tests/targets/run_on_gl.c $(wildcard tests/execution/runner/job.*)
	@mkdir -p $(@D)
	$(CC) -std=c11 -O1 -I. $(WARNINGS) -o $@ $(filter %.c,$^) -lEGL -lGLESv2 -lm

test-targets acceptance: $(OPENGL_PROGRAMS)

.PHONY: test-random-opengl
test-random-opengl: $(BUILD)/spirv-hone $(OPENGL_PROGRAMS)
	$(EXECUTION_PYTHON) tests/targets/opengl.py $(RANDOM_OPTIONS)
