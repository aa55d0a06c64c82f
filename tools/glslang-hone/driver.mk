# glslang-hone and glslc-hone are built where glslang is installed beside SPIRV-Tools. GLSLANG=no
# leaves them out.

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
# As a shared library it loads one, and the stand-in will do.
RUNTIME_LIBRARIES += $(call private_libraries,$(GLSLANG_PARTS) $(if $(SHIM_LIBRARY),,SPIRV-Tools-opt))

DRIVER_OBJECTS := $(call objects_of,$(wildcard tools/glslang-hone/*.c))
GLSLC_OBJECTS := $(call objects_of,$(wildcard tools/glslc-hone/*.c))
PROGRAM_OBJECTS += $(DRIVER_OBJECTS) $(GLSLC_OBJECTS)
$(DRIVER_OBJECTS): private OBJECT_FLAGS := $(GLSLANG_FLAGS)

$(BUILD)/glslang-hone: $(DRIVER_OBJECTS)
$(BUILD)/glslc-hone: $(GLSLC_OBJECTS) $(filter-out %/main.o %/request.o,$(DRIVER_OBJECTS))

# glslang loads SPIRV-Tools anyway.
$(BUILD)/glslang-hone $(BUILD)/glslc-hone: $(COMMON_OBJECTS) $(BUILD)/hone.o $(PLUGIN_OBJECT) \
		| $(SHIM_LIBRARY)
	$(LINK) $(if $(RUNTIME_LIBRARIES),$(call run_path,$$ORIGIN/hone:$$ORIGIN/../lib/hone)) \
		$(TOOLS_SEARCH) $(GLSLANG_LIBS) $(TOOLS_LIBS) $(SYSTEM_LIBS)

all: $(BUILD)/glslang-hone $(BUILD)/glslc-hone
PROGRAMS += glslang-hone glslc-hone
else
TIDY_SKIPPED += tools/glslang-hone/% tools/glslc-hone/% docs/examples/embed.c
endif
