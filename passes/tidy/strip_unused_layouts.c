// Removes offsets, strides and matrix orders from the types that no buffer holds. They mean nothing
// on a value or a local variable, but naga checks them there, and transposes by them. Strides go
// from pointers too, where nothing steps by them: Tint aborts on those.

#include "passes/tidy/passes.h"

static bool is_layout(SpvDecoration kind) {
    return kind == SpvDecorationOffset || kind == SpvDecorationArrayStride ||
           kind == SpvDecorationMatrixStride || kind == SpvDecorationRowMajor ||
           kind == SpvDecorationColMajor;
}

static void mark_with_parts(Inst *type, uint32_t is_laid_out) {
    if (!type_is_aggregate(type) || inst_is_marked(type, is_laid_out))
        return;
    inst_mark(type, is_laid_out, NULL);
    for (uint32_t index = 0; index < (type_is_array(type) ? 1 : type->operand_count); index++)
        mark_with_parts(type_element(type, index), is_laid_out);
}

// False where memory can be seen through types that no declaration names.
static bool mark_laid_out(Module *module, uint32_t is_laid_out) {
    if (module_addressing_model(module) != SpvAddressingModelLogical ||
        module_has_capability(module, SpvCapabilityLinkage))
        return false;
    FOR_EACH_GLOBAL (global, module) {
        if (global->op == SpvOpTypeUntypedPointerKHR)
            return false;
        if (global->op == SpvOpVariable && !is_variable_in(global, SpvStorageClassPrivate))
            mark_with_parts(variable_store_type(global), is_laid_out);
        if (has_decoration(global, SpvDecorationBlock) ||
            has_decoration(global, SpvDecorationBufferBlock))
            mark_with_parts(global, is_laid_out);
    }
    return true;
}

static bool steps_over_elements(Module *module) {
    FOR_EACH_MODULE_INST (inst, module)
        if (inst->op == SpvOpPtrAccessChain || inst->op == SpvOpInBoundsPtrAccessChain ||
            inst->op == SpvOpPtrDiff || is_matrix_load(inst) || is_matrix_store(inst))
            return true;
    return false;
}

bool strip_unused_layouts(Module *module) {
    uint32_t is_laid_out = module_new_mark(module);
    if (!mark_laid_out(module, is_laid_out))
        return false;
    bool changed = false;
    bool keeps_pointer_strides = steps_over_elements(module);
    FOR_EACH_GLOBAL (type, module) {
        if (type->op == SpvOpTypePointer && !keeps_pointer_strides)
            changed |= undecorate(type, SpvDecorationArrayStride);
        if (!type_is_aggregate(type) || inst_is_marked(type, is_laid_out))
            continue;
        FOR_EACH_ANNOTATION (annotation, type) {
            if (is_layout(annotation->kind)) {
                annotation_remove(annotation);
                changed = true;
            }
        }
    }
    return changed;
}
