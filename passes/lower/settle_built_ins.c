// Makes the built-in variables those that WebGPU has. A vertex shader without a position gets one.
// PointSize goes where it is only ever 1, or under --assume=unit-point-size, and a ClipDistance
// output under --assume=no-clipping. Built-ins in blocks are left: --flatten-interfaces comes
// first.

#include "passes/lower/passes.h"
#include "passes/shared/retype.h"
#include "passes/target/obstacles.h"

static bool is_always_one(const Inst *variable) {
    FOR_EACH_USE (use, variable)
        if (use->user->op != SpvOpLoad &&
            (use->user->op != SpvOpStore ||
             !is_splat_of(store_value(use->user), float_to_bits(1, 32))))
            return false;
    return variable->uses || !variable_initializer(variable) ||
           is_splat_of(variable_initializer(variable), float_to_bits(1, 32));
}

static bool make_private(Retyper *retyper, Inst *variable) {
    Inst *type = variable_store_type(variable);
    if (retype_obstacle(retyper, variable, SpvStorageClassPrivate, type))
        return false;
    FOR_EACH_ANNOTATION (annotation, variable)
        if (annotation->kind != ANNOTATION_NAME)
            annotation_remove(annotation);
    variable_retype(retyper, variable, SpvStorageClassPrivate, type);
    if (!variable_initializer(variable))
        variable_set_initializer(variable, constant_null(retyper->module, type));
    return true;
}

static bool remove_output(Retyper *retyper, Inst *variable, uint32_t assumptions) {
    uint32_t needed = ASSUME_NO_CLIPPING;
    if (built_in_of(variable) == SpvBuiltInPointSize)
        needed = is_always_one(variable) ? 0 : ASSUME_UNIT_POINT_SIZE;
    else if (built_in_of(variable) != SpvBuiltInClipDistance ||
             !is_variable_in(variable, SpvStorageClassOutput))
        return false;
    if (needed & ~assumptions || !make_private(retyper, variable))
        return false;
    if (needed)
        module_host_changes(retyper->module)->assumptions |= needed;
    return true;
}

static bool add_position(Module *module, Inst *entry) {
    InstVector interface = entry_point_interface(entry);
    Inst *position = NULL;
    FOR_EACH (Inst, variable, &interface) {
        if (variable->op != SpvOpVariable ||
            any_member_has_decoration(variable_store_type(variable), SpvDecorationBuiltIn))
            return false;
        if (built_in_of(variable) == SpvBuiltInPosition)
            position = variable;
    }
    if (position && (position->uses || variable_initializer(position)))
        return false;
    if (!position) {
        Inst *type = type_vector(module, type_float(module, 32), 4);
        position = global_variable_create(module, SpvStorageClassOutput, type);
        decorate_with(position, SpvDecorationBuiltIn, SpvBuiltInPosition);
        entry_point_add_interface(entry, position);
    }
    Builder builder = builder_at_start(entry_point_function(entry)->first);
    build_store(&builder, position, constant_null(module, variable_store_type(position)));
    return true;
}

bool settle_built_ins(Module *module, const PassOptions *options) {
    FOR_EACH_ENTRY_POINT (entry, module)
        if (!is_webgpu_stage(entry_point_model(entry)))
            return false;
    bool changed = false;
    FOR_EACH_ENTRY_POINT (entry, module)
        if (entry_point_model(entry) == SpvExecutionModelVertex &&
            entry_point_function(entry)->first)
            changed |= add_position(module, entry);
    Retyper retyper = retyper_create(module);
    FOR_EACH_GLOBAL (inst, module)
        if (inst->op == SpvOpVariable)
            changed |= remove_output(&retyper, inst, options->assumptions);
    return changed;
}
