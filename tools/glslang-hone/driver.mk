# glslang-hone is built where glslang is installed beside SPIRV-Tools. GLSLANG=no leaves it out.

GLSLANG_HEADER := $(TOOLS_INCLUDEDIR)/glslang/Include/glslang_c_interface.h
GLSLANG ?= $(if $(wildcard $(GLSLANG_HEADER)),yes,no)

ifeq ($(GLSLANG),yes)
GLSLANG_FLAGS := $(addprefix -DHAVE_,$(sort $(shell grep -Eo \
	'glslang_shader_set_(source_entry_point|entry_point|preprocessed_code)' $(GLSLANG_HEADER))))
# Which libraries make up glslang differs between versions, and its own .pc files are not reliable.
GLSLANG_PARTS := glslang-default-resource-limits SPIRV glslang MachineIndependent GenericCodeGen \
	OSDependent OGLCompiler
GLSLANG_LIBS := $(foreach part,$(GLSLANG_PARTS),\
	$(if $(wildcard $(TOOLS_LIBDIR)/lib$(part).so $(TOOLS_LIBDIR)/lib$(part).a),-l$(part)))
# As archives, they refer to SPIRV-Tools' optimizer, though the driver never has it run.
GLSLANG_LIBS += $(if $(wildcard $(TOOLS_LIBDIR)/libglslang.so),,-lSPIRV-Tools-opt -lstdc++)
RUNTIME_LIBRARIES += $(call private_libraries,$(GLSLANG_PARTS) SPIRV-Tools-opt)

DRIVER_OBJECTS := $(call objects_of,$(wildcard tools/glslang-hone/*.c))
PROGRAM_OBJECTS += $(DRIVER_OBJECTS)
$(DRIVER_OBJECTS): private OBJECT_FLAGS := $(GLSLANG_FLAGS)

# glslang loads SPIRV-Tools anyway.
$(BUILD)/glslang-hone: $(DRIVER_OBJECTS) $(COMMON_OBJECTS) $(BUILD)/hone.o $(PLUGIN_OBJECT)
	$(LINK) $(if $(RUNTIME_LIBRARIES),$(call run_path,$$ORIGIN/hone:$$ORIGIN/../lib/hone)) \
		$(TOOLS_SEARCH) $(GLSLANG_LIBS) $(TOOLS_LIBS) $(SYSTEM_LIBS)

all: $(BUILD)/glslang-hone
PROGRAMS += glslang-hone
else
TIDY_SKIPPED += tools/glslang-hone/% docs/examples/embed.c
endif
