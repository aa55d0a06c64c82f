// Gives every Output, Private and Function variable without an initializer a null one, as WebGPU
// lets no shader read memory that it has not written. Types with no null value are left alone.

#include "passes/lower/passes.h"

static bool is_imported(const Inst *variable) {
    const Annotation *linkage =
        annotation_find(variable, NO_MEMBER, SpvDecorationLinkageAttributes);
    return linkage && linkage->words[linkage->word_count - 1] == SpvLinkageTypeImport;
}

static bool needs_initializer(const Inst *variable) {
    return (is_variable_in(variable, SpvStorageClassOutput) ||
            is_variable_in(variable, SpvStorageClassPrivate) ||
            is_variable_in(variable, SpvStorageClassFunction)) &&
           !variable_initializer(variable) && type_has_null(variable_store_type(variable)) &&
           !is_imported(variable);
}

bool generate_webgpu_initializers(Module *module) {
    bool changed = false;
    FOR_EACH_VARIABLE (variable, module) {
        if (!needs_initializer(variable))
            continue;
        variable_set_initializer(variable, constant_null(module, variable_store_type(variable)));
        changed = true;
    }
    return changed;
}
