#include "tests/lowering/promises.h"

static bool may_have_initializer(const Inst *inst) {
    return is_variable_in(inst, SpvStorageClassOutput) ||
           is_variable_in(inst, SpvStorageClassPrivate) ||
           is_variable_in(inst, SpvStorageClassFunction);
}

static bool lacks_initializer(const Inst *inst) {
    return may_have_initializer(inst) && !variable_initializer(inst) &&
           type_has_null(variable_store_type(inst)) &&
           !has_decoration(inst, SpvDecorationLinkageAttributes);
}

static bool has_initializer(const Inst *inst) {
    return may_have_initializer(inst) && variable_initializer(inst);
}

// Each Workgroup variable must be stored to ahead of the first barrier, and nothing else done to
// it.
static bool uses_uncleared_memory(const Inst *entry) {
    if (entry->op != SpvOpEntryPoint)
        return false;
    uint32_t cleared = module_new_mark(inst_module(entry));
    bool is_clearing = true;
    FOR_EACH_FUNCTION_INST (inst, entry_point_function(entry)) {
        if (is_clearing && inst->op == SpvOpStore)
            inst_mark(pointer_root(access_pointer(inst)), cleared, NULL);
        is_clearing &= inst->op != SpvOpControlBarrier && inst->op != SpvOpFunctionCall;
    }
    InstVector variables = entry_point_used_variables(entry);
    FOR_EACH (Inst, variable, &variables)
        if (is_variable_in(variable, SpvStorageClassWorkgroup) &&
            (is_clearing || !inst_is_marked(variable, cleared)))
            return true;
    return false;
}

static bool has_one_input(const Inst *phi) {
    for (uint32_t at = 1; at < phi_count(phi); at++)
        if (phi_value(phi, at) != phi_value(phi, 0))
            return false;
    return true;
}

// The exceptions are those whose source is not allowed everywhere that they are.
static bool is_let(const Inst *inst) {
    if (inst->op == SpvOpCopyObject)
        return operand(inst, 0)->op != SpvOpSampledImage && !is_constant(operand(inst, 0));
    if (inst->op == SpvOpSelect)
        return select_if_true(inst) == select_if_false(inst);
    return inst->op == SpvOpPhi ? has_one_input(inst)
                                : is_access_chain(inst) && !chain_index_count(inst);
}

static bool needs_temporary(const Inst *inst) {
    FOR_EACH_ID_OPERAND (use, inst)
        if (is_access_chain(use->def) && inst->op != SpvOpPhi &&
            (is_access_chain(inst) || use->def->block != inst->block))
            return true;
    return is_let(inst);
}

static bool has_signature(const Inst *entry) {
    if (entry->op != SpvOpEntryPoint || entry_point_model(entry) == SpvExecutionModelKernel)
        return false;
    const Function *function = entry_point_function(entry);
    return function->signature.first || function_return_type(function)->op != SpvOpTypeVoid;
}

static bool leads_to_exit(const Inst *inst) {
    for (; inst; inst = inst->next)
        if (inst->op == SpvOpEmitVertex || inst->op == SpvOpEmitStreamVertex ||
            (inst->op == SpvOpReturn && function_is_entry_point(inst_function(inst))))
            return true;
    return false;
}

static bool shares_outputs(const Module *module) {
    return module_has_stage(module, SpvExecutionModelTessellationControl) ||
           module_has_stage(module, SpvExecutionModelTaskNV) ||
           module_has_stage(module, SpvExecutionModelMeshNV) ||
           module_has_stage(module, SpvExecutionModelMeshEXT);
}

static bool uses_output_early(const Inst *inst) {
    if (inst_is_global(inst) || is_access_chain(inst) || shares_outputs(inst_module(inst)))
        return false;
    FOR_EACH_ID_OPERAND (use, inst)
        if (use->def->type && type_is_pointer(use->def->type) &&
            pointer_storage_class(use->def) == SpvStorageClassOutput)
            return inst->op != SpvOpStore || !leads_to_exit(inst);
    return false;
}

static bool is_typed_buffer(const Inst *inst) {
    if (!is_variable_in(inst, SpvStorageClassUniform) &&
        !is_variable_in(inst, SpvStorageClassStorageBuffer))
        return false;
    const Inst *block = type_without_arrays(variable_store_type(inst));
    if (block->op != SpvOpTypeStruct)
        return false;
    if (block->operand_count != 1 || !type_is_array(type_element(block, 0)))
        return true;
    bool is_uniform =
        is_variable_in(inst, SpvStorageClassUniform) && has_decoration(block, SpvDecorationBlock);
    Module *module = inst_module(inst);
    return type_element(type_element(block, 0), 0) !=
           type_vector(module, type_u32(module), is_uniform ? 4 : 1);
}

static bool is_module_variable(const Inst *inst) {
    bool is_passed = is_variable_in(inst, SpvStorageClassWorkgroup) ||
                     (is_variable_in(inst, SpvStorageClassUniformConstant) &&
                      type_contains(variable_store_type(inst), CONTAINS_HANDLE));
    FOR_EACH_USE (use, inst)
        if (is_passed && !inst_is_global(use->user) &&
            !function_is_entry_point(inst_function(use->user)))
            return true;
    return is_variable_in(inst, SpvStorageClassPrivate);
}

static bool is_workgroup_matrix(const Inst *inst) {
    return is_variable_in(inst, SpvStorageClassWorkgroup) &&
           type_contains(variable_store_type(inst), CONTAINS_MATRIX);
}

static bool is_not_int(const Inst *type) {
    return !module_has_capability(inst_module(type), SpvCapabilityKernel) &&
           (!type_is_signed(type) || type_width(type) != 32);
}

static bool is_packing(const Inst *halves, const Inst *words) {
    return type_is_float(halves) && type_width(halves) == 16 && type_width(words) == 32;
}

static bool is_beyond_glsl(const Inst *inst) {
    uint32_t scope = 0;
    uint32_t semantics = 0;
    switch (inst->op) {
    case SpvOpAtomicISub:
    case SpvOpAtomicLoad:
    case SpvOpAtomicCompareExchangeWeak: return true;
    case SpvOpBitCount:
    case SpvOpImageQuerySize: return is_not_int(inst->type);
    case SpvOpImageQuerySizeLod:
        return is_not_int(inst->type) || is_not_int(operand(inst, 1)->type);
    case SpvOpSelect: return type_lane_count(select_condition(inst)->type) > 1;
    case SpvOpControlBarrier:
        return constant_index(operand(inst, 0), &scope) && scope == SpvScopeWorkgroup &&
               constant_index(operand(inst, 2), &semantics) &&
               semantics &
                   (SpvMemorySemanticsUniformMemoryMask | SpvMemorySemanticsImageMemoryMask);
    case SpvOpBitcast:
        return inst->type == operand(inst, 0)->type ||
               is_packing(inst->type, operand(inst, 0)->type) ||
               is_packing(operand(inst, 0)->type, inst->type);
    default: return false;
    }
}

const Promise promises[PROMISE_COUNT] = {
    {"--generate-webgpu-initializers", lacks_initializer},
    {"--decompose-initialized-variables", has_initializer},
    {"--zero-init-workgroup-memory", uses_uncleared_memory},
    {"--sink-lets", needs_temporary},
    {"--hoist-entry-point-io", has_signature},
    {"--hoist-output-variables", uses_output_early},
    {"--decompose-memory-access", is_typed_buffer},
    {"--module-vars-to-params", is_module_variable},
    {"--lower-workgroup-matrices", is_workgroup_matrix},
    {"--polyfill-builtins", is_beyond_glsl},
};

const Inst *find_breach(Module *module, const Promise *promise) {
    FOR_EACH_ENTRY_POINT (entry, module)
        if (promise->is_broken_by(entry))
            return entry;
    FOR_EACH_GLOBAL (global, module)
        if (promise->is_broken_by(global))
            return global;
    FOR_EACH_MODULE_INST (inst, module)
        if (promise->is_broken_by(inst))
            return inst;
    return NULL;
}
