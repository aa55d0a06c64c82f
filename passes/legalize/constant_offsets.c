// Vulkan lets only gathers take a variable texel offset. This turns each Offset operand whose
// value has become constant into a ConstOffset.

#include "passes/legalize/passes.h"

bool constant_offsets(Module *module) {
    bool changed = false;
    FOR_EACH_MODULE_INST (inst, module)
        changed |= make_offset_constant(inst, TRAIT_CONSTANT | TRAIT_SPEC_CONSTANT);
    return changed;
}
