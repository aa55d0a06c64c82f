#include "passes/shared/built_ins.h"

#include "ir/core/ir.h"

// NULL if the variable neither is the built-in nor has it as a member.
static Inst *build_built_in_pointer(Builder *builder, Inst *variable, SpvBuiltIn built_in) {
    if (!is_variable_in(variable, SpvStorageClassInput))
        return NULL;
    if (built_in_of(variable) == built_in)
        return variable;
    FOR_EACH_ANNOTATION (annotation, variable_store_type(variable))
        if (annotation->kind == SpvDecorationBuiltIn && annotation->member != NO_MEMBER &&
            annotation->words[0] == (uint32_t)built_in)
            return build_access_chain(builder, variable,
                                      INSTS(constant_u32(builder->module, annotation->member)));
    return NULL;
}

Inst *build_built_in_u32(Builder *builder, Inst *entry, SpvBuiltIn built_in) {
    Module *module = builder->module;
    InstVector interface = entry_point_interface(entry);
    Inst *pointer = NULL;
    for (uint32_t at = 0; !pointer && at < interface.count; at++)
        pointer = build_built_in_pointer(builder, interface.items[at], built_in);
    if (!pointer) {
        pointer = global_variable_create(module, SpvStorageClassInput, type_u32(module));
        decorate_with(pointer, SpvDecorationBuiltIn, built_in);
        entry_point_add_interface(entry, pointer);
    }
    return build_index_u32(builder, build_load(builder, pointer));
}

Inst *build_workgroup_invocation_count(Builder *builder, const Inst *entry) {
    Module *module = builder->module;
    Inst *constant = workgroup_size_constant(module); // which overrides any mode
    const Inst *mode = workgroup_size_mode(entry);
    Inst *count = constant_u32(module, 1);
    for (uint32_t axis = 0; axis < 3; axis++) {
        Inst *size = NULL;
        if (constant && constant->operand_count == 3 && constant->op != SpvOpSpecConstantOp)
            size = operand(constant, axis);
        else if (constant)
            size = build_extract(builder, constant, axis);
        else if (mode->op == SpvOpExecutionModeId)
            size = operand(mode, MODE_FIRST_PARAMETER + axis);
        else
            size = constant_u32(module, literal(mode, MODE_FIRST_PARAMETER + axis));
        count = build_product_u32(builder, count, build_index_u32(builder, size));
    }
    return count;
}

Inst *build_workgroup_barrier(Builder *builder, uint32_t memory) {
    Module *module = builder->module;
    uint32_t order = SpvMemorySemanticsAcquireReleaseMask;
    if (module_memory_model(module) == SpvMemoryModelVulkan)
        order |= SpvMemorySemanticsMakeAvailableMask | SpvMemorySemanticsMakeVisibleMask;
    Inst *workgroup = constant_u32(module, SpvScopeWorkgroup);
    Inst *scope = memory ? workgroup : constant_u32(module, SpvScopeInvocation);
    Inst *semantics = constant_u32(module, memory ? memory | order : 0);
    return BUILD(builder, SpvOpControlBarrier, NULL, workgroup, scope, semantics);
}

EntryGroups entry_points_by_function(Module *module) {
    EntryGroups groups = {0};
    InstMap group_of = inst_map_create(module);
    FOR_EACH_ENTRY_POINT (entry, module) {
        const Function *function = entry_point_function(entry);
        InstVector *group = inst_map_get(&group_of, function->def);
        if (!function->first)
            continue;
        if (!group) {
            group = NEW(module->scratch, InstVector);
            inst_map_set(&group_of, function->def, group);
            PUSH(module->scratch, &groups, group);
        }
        PUSH(module->scratch, group, entry);
    }
    return groups;
}
