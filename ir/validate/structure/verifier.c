// The verifier's walk, and its rules for ids: each operand is the kind of thing that its place
// calls for, and is available there.
#include "ir/validate/structure/verifier.h"

#include "ir/analysis/cfg.h"
#include "ir/core/ir.h"
#include "ir/validate/structure/verify_rules.h"

// Whether an operand may be a type, a function, a string or the like.
static bool may_be_no_value(const Inst *inst, uint32_t index) {
    const Inst *def = operand(inst, index);
    if (is_non_semantic(def) && !is_non_semantic(inst))
        return false;
    if (def->op == SpvOpAliasScopeListDeclINTEL)
        return (inst->op == SpvOpLoad || inst->op == SpvOpStore) && index > access_mask_index(inst);
    switch (inst->op) {
    case SpvOpBranch: return true;
    case SpvOpBranchConditional:
    case SpvOpSwitch: return index > 0;
    case SpvOpFunctionCall: return index == 0;
    case SpvOpExtInst: return index == EXT_SET || is_non_semantic(inst);
    case SpvOpSizeOf: return inst_has(def, TRAIT_TYPE);
    case SpvOpEnqueueKernel:
    case SpvOpGetKernelNDrangeSubGroupCount:
    case SpvOpGetKernelNDrangeMaxSubGroupSize:
    case SpvOpGetKernelWorkGroupSize:
    case SpvOpGetKernelPreferredWorkGroupSizeMultiple:
    case SpvOpGetKernelLocalSizeForSubgroupCount:
    case SpvOpGetKernelMaxNumSubgroups: return def->op == SpvOpFunction;
    default: return is_from_extension(inst) && def->op != SpvOpLabel;
    }
}

static Problem check_availability(const Verifier *verifier, const Inst *def, const Block *block) {
    const Block *home = def->block;
    if (home && home->function && home->function != block->function && def->op != SpvOpFunction)
        return "belongs to another function";
    if (def->op == SpvOpFunction || def->op == SpvOpLabel || !def->type)
        return NULL;
    if (!is_defined(verifier, def))
        return inst_has(def, TRAIT_DEBUG) ? NULL : "is used before it is defined";
    if (home && home != block && home->function && block->reachable &&
        !block_dominates(home, block))
        return "is not computed on every path that leads here";
    return NULL;
}

// One test for nearly every operand, as branches on its parts would often be mispredicted.
static bool is_plainly_available(const Verifier *verifier, const Inst *def, const Block *block) {
    if (!inst_is_marked(def, verifier->defined_value))
        return false;
    const Block *home = def->block;
    return (home->function == NULL) | ((home->function == block->function) &
                                       (home->dominance_first <= block->dominance_first) &
                                       (block->dominance_first <= home->dominance_last));
}

static Problem check_operands(const Verifier *verifier, const Inst *inst) {
    FOR_EACH_ID_OPERAND (use, inst) {
        if (is_plainly_available(verifier, use->def, inst->block))
            continue;
        if (!is_value(use->def) && !may_be_no_value(inst, use_index(use)))
            return operand_problem(verifier, use->def, "is not a value");
        Problem problem = check_availability(verifier, use->def, inst->block);
        if (problem)
            return operand_problem(verifier, use->def, problem);
    }
    return NULL;
}

static Problem check_result_type(const Inst *inst) {
    if (inst->type->op == SpvOpTypeFunction)
        return "its result has a function type";
    bool may_be_void =
        inst->op == SpvOpFunctionCall || inst->op == SpvOpExtInst || is_from_extension(inst);
    return inst->type->op == SpvOpTypeVoid && !may_be_void ? "its result is void" : NULL;
}

static Problem check_position(const Inst *inst) {
    const Inst *previous = inst->prev;
    if (inst->op == SpvOpPhi && previous && previous->op != SpvOpPhi)
        return "phis must come first in their block";
    if (is_any_variable(inst) &&
        (inst->block != inst_function(inst)->first || (previous && !is_any_variable(previous))))
        return "variables must come first in their function";
    return NULL;
}

static void verify_block(Verifier *verifier, const Block *block) {
    for (Inst *inst = block->first; inst; inst = inst->next) {
        verify_that(verifier, inst, check_position(inst));
        if (inst->type)
            verify_that(verifier, inst, check_result_type(inst));
        if (inst->op == SpvOpPhi)
            verify_that(verifier, inst, verify_phi(verifier, inst));
        else
            verify_that(verifier, inst, check_operands(verifier, inst));
        verify_that(verifier, inst, verify_operation(verifier, inst));
        if (verifier->module->has_debug_info)
            verify_attached_debug_info(verifier, inst);
        note_defined(verifier, inst);
    }
}

static Problem check_function_header(Verifier *verifier, const Function *function) {
    const Inst *type = operand(function->def, FUNCTION_TYPE);
    if (type->op != SpvOpTypeFunction)
        return operand_problem(verifier, type, "is not a function type");
    if (type_element(type, 0) != function_return_type(function))
        return "its result type is not the one that its function type gives";
    uint32_t listed = 1;
    FOR_EACH_PARAMETER (parameter, function) {
        if (listed == type->operand_count)
            return "it has more parameters than its type lists";
        if (parameter->type != operand(type, listed++))
            verify_fail(verifier, parameter, "its type is not the one that the function's lists");
        verify_attached_debug_info(verifier, parameter);
        note_defined(verifier, parameter);
    }
    if (listed != type->operand_count)
        return "it has fewer parameters than its type lists";
    if (!function->first && !verifier->module->has_decoration_groups &&
        !has_decoration(function->def, SpvDecorationLinkageAttributes))
        return "it has no body and is not imported";
    return NULL;
}

static void verify_function(Verifier *verifier, Function *function) {
    if (function->preamble)
        verify_globals(verifier, function->preamble);
    verify_attached_debug_info(verifier, function->def);
    verify_attached_debug_info(verifier, function->end);
    if (!function->first)
        return;
    function_cfg(function);
    verify_control_flow(verifier, function);
    FOR_EACH_BLOCK (block, function) {
        if (verifier->module->has_debug_info) {
            verify_attached_debug_info(verifier, block->label);
            if (block->merge)
                verify_attached_debug_info(verifier, block->merge);
        }
        verify_block(verifier, block);
    }
}

void verify_module(Module *module) {
    ArenaMark scratch = arena_mark(module->scratch);
    Verifier verifier = {
        .module = module,
        .logical_types.shapes = inst_map_create(module),
        .is_shader = module_has_capability(module, SpvCapabilityShader),
    };
    verifier.defined_value = module_new_mark(module);
    verifier.defined_other = module_new_mark(module);

    verify_globals(&verifier, module_globals(module));
    // A call may come before its callee, and is checked against the callee's header.
    FOR_EACH_FUNCTION (function, module)
        verify_that(&verifier, function->def, check_function_header(&verifier, function));
    FOR_EACH_FUNCTION (function, module)
        verify_function(&verifier, function);
    verify_globals(&verifier, &module->sections[SECTION_TRAILER]);
    verify_annotations(&verifier);
    verify_entry_points(&verifier);
    if (verifier.is_shader)
        verify_no_recursion(&verifier);
    arena_release(module->scratch, scratch);
}
