// Capabilities, extensions and extended instruction sets.
#pragma once

#include "ir/core/module.h"

// Declared, or implied by one that is.
bool module_has_capability(const Module *module, SpvCapability capability);
bool module_has_extension(const Module *module, const char *name);

// Each returns whether it changed the module.
bool module_add_capability(Module *module, SpvCapability capability);
bool module_remove_capability(Module *module, SpvCapability capability);
bool module_add_extension(Module *module, const char *name);
bool module_remove_extension(Module *module, const char *name);

// The import of GLSL.std.450, which is added if it is missing.
Inst *module_glsl_import(Module *module);

// Removes its instructions too.
void import_remove(Inst *import);

static inline bool is_print_import(const Inst *import) {
    return inst_string_equals(import, 0, "NonSemantic.DebugPrintf");
}

// Shaders must keep their control flow structured; kernels need not.
static inline bool module_is_structured(const Module *module) {
    return module_has_capability(module, SpvCapabilityShader);
}

SpvAddressingModel module_addressing_model(const Module *module);
SpvMemoryModel module_memory_model(const Module *module);

// Whether every pointer is an address, which can be cast, stepped and stored, as in a kernel.
static inline bool module_has_addresses(const Module *module) {
    SpvAddressingModel model = module_addressing_model(module);
    return model == SpvAddressingModelPhysical32 || model == SpvAddressingModelPhysical64;
}
