// Removes the stores to a PointSize output that is never read, where they all store 1 or under
// --assume=unit-point-size. Direct3D's points are one pixel, and HLSL has no such output.

#include "passes/lower/passes.h"
#include "passes/shared/accesses.h"

// The member of the variable's block that is PointSize, or NO_MEMBER.
static uint32_t point_size_member(const Inst *variable) {
    FOR_EACH_ANNOTATION (annotation, variable_store_type(variable))
        if (annotation->kind == SpvDecorationBuiltIn && annotation->words[0] == SpvBuiltInPointSize)
            return annotation->member;
    return NO_MEMBER;
}

static bool holds_point_size(const Inst *global) {
    return is_variable_in(global, SpvStorageClassOutput) && !variable_initializer(global) &&
           (built_in_of(global) == SpvBuiltInPointSize || point_size_member(global) != NO_MEMBER);
}

// False if it is used in any other way.
static bool find_stores(const Inst *variable, InstVector *stores) {
    uint32_t member = point_size_member(variable);
    UseVector uses = variable_accesses(variable);
    FOR_EACH (Operand, use, &uses) {
        PointerPath path = pointer_path(use->def);
        uint32_t index = NO_MEMBER;
        if (path.count && constant_index(path.indices[0], &index) && index != member)
            continue;
        if (use->user->op != SpvOpStore || index != member)
            return false;
        PUSH(inst_module(variable)->scratch, stores, use->user);
    }
    return true;
}

static bool drop_from(Inst *variable, uint32_t assumptions) {
    InstVector stores = {0};
    if (!find_stores(variable, &stores) || !stores.count)
        return false;
    FOR_EACH (Inst, store, &stores)
        if (!(assumptions & ASSUME_UNIT_POINT_SIZE) &&
            !is_splat_of(store_value(store), float_to_bits(1, 32)))
            return false;
    // Proven or promised, it is what stands for the output from now on.
    module_host_changes(inst_module(variable))->assumptions |= ASSUME_UNIT_POINT_SIZE;
    FOR_EACH (Inst, store, &stores)
        inst_remove(store);
    remove_unused_chains(variable);
    return true;
}

bool drop_point_size(Module *module, const PassOptions *options) {
    bool changed = false;
    InstVector outputs = globals_where(module, holds_point_size);
    FOR_EACH (Inst, variable, &outputs)
        changed |= drop_from(variable, options->assumptions);
    return changed;
}
