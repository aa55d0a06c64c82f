// Types, constants and the other instructions outside functions.
#include "ir/core/ir.h"
#include "ir/validate/structure/verify_rules.h"

static bool is_data_type(const Inst *inst) {
    return inst_has(inst, TRAIT_TYPE) && inst->op != SpvOpTypeVoid && inst->op != SpvOpTypeFunction;
}

static Problem check_data_types(const Verifier *verifier, const Inst *type, uint32_t first,
                                uint32_t end) {
    for (uint32_t i = first; i < end; i++)
        if (!is_data_type(operand(type, i)))
            return operand_problem(verifier, operand(type, i), "is not a type of data");
    return NULL;
}

static Problem check_array_length(const Inst *length) {
    if (!is_value(length) || length->type->op != SpvOpTypeInt ||
        !(is_constant(length) || is_spec_constant(length)))
        return "its length is not an integer constant";
    uint64_t bits = 0;
    if (!constant_bits(length, &bits))
        return NULL;
    bool is_negative = type_is_signed(length->type) && bits >> (type_width(length->type) - 1);
    return bits == 0 || is_negative ? "its length is less than 1" : NULL;
}

static Problem check_type(const Verifier *verifier, const Inst *type) {
    const Inst *first = type->operand_count ? operand(type, 0) : NULL;
    switch (type->op) {
    case SpvOpTypeInt:
        if (literal(type, 1) > 1)
            return "its signedness is neither 0 nor 1";
        // fall through
    case SpvOpTypeFloat:
        return literal(type, 0) < 1 || literal(type, 0) > 64 ? "its width is not 1 to 64" : NULL;
    case SpvOpTypeVector:
        if (!type_is_scalar(first) && !type_is_pointer(first))
            return "its components are not scalars";
        if (module_has_extension(verifier->module, "SPV_EXT_long_vector"))
            return literal(type, 1) ? NULL : "it has no components";
        return (literal(type, 1) >= 2 && literal(type, 1) <= 4) || literal(type, 1) == 8 ||
                       literal(type, 1) == 16
                   ? NULL
                   : "it does not have 2, 3, 4, 8 or 16 components";
    case SpvOpTypeMatrix:
        // HLSL has matrices of integers and booleans, which legalization may remove.
        if (first->op != SpvOpTypeVector)
            return "its columns are not vectors";
        return literal(type, 1) < 2 || literal(type, 1) > 4 ? "it does not have 2 to 4 columns"
                                                            : NULL;
    case SpvOpTypeImage:
        return first->op == SpvOpTypeVoid || first->op == SpvOpTypeInt ||
                       first->op == SpvOpTypeFloat
                   ? NULL
                   : "its sampled type is neither a number nor void";
    case SpvOpTypeSampledImage:
        return first->op == SpvOpTypeImage ? NULL : "its operand is not an image type";
    case SpvOpTypeArray: {
        Problem problem = check_array_length(array_length(type));
        return problem ? problem : check_data_types(verifier, type, 0, 1);
    }
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeStruct: return check_data_types(verifier, type, 0, type->operand_count);
    case SpvOpTypePointer:
        return inst_has(type_pointee(type), TRAIT_TYPE) ? NULL : "it does not point to a type";
    case SpvOpTypeFunction:
        if (first->op != SpvOpTypeVoid && !is_data_type(first))
            return "its result is not a type of data";
        return check_data_types(verifier, type, 1, type->operand_count);
    default:
        return type_contains(type, CONTAINS_COOPERATIVE) && first && !type_is_scalar(first)
                   ? "its components are not scalars"
                   : NULL;
    }
}

static bool may_be_specialized(SpvOp op) {
    switch (op) {
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain:
    case SpvOpVectorShuffle:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert: return true;
    default:
        return (op >= SpvOpConvertFToU && op <= SpvOpFMod) ||
               (op >= SpvOpLogicalEqual && op <= SpvOpSLessThanEqual) ||
               (op >= SpvOpShiftRightLogical && op <= SpvOpNot);
    }
}

static Problem check_specialized_operation(Verifier *verifier, const Inst *inst) {
    Inst embedded = *inst;
    embedded.op = (uint16_t)literal(inst, 0);
    embedded.operands++;
    embedded.operand_count--;
    if (is_from_extension(&embedded))
        return NULL;
    if (!may_be_specialized(embedded.op))
        return "its operation is not one that a specialization constant may have";
    FOR_EACH_ID_OPERAND (use, inst)
        if (!is_value(use->def))
            return operand_problem(verifier, use->def, "is not a value");
    return verify_operation(verifier, &embedded);
}

static Problem check_constant_operands(const Verifier *verifier, const Inst *inst) {
    FOR_EACH_ID_OPERAND (use, inst) {
        const Inst *def = use->def;
        if (!is_value(def) || def->op == SpvOpVariable || def->op == SpvOpExtInst)
            return operand_problem(verifier, def, "is not a constant");
    }
    return NULL;
}

static Problem check_global_value(Verifier *verifier, const Inst *inst) {
    const Inst *type = inst->type;
    if (!is_data_type(type))
        return "its type is not a type of data";
    switch (inst->op) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse: return type->op == SpvOpTypeBool ? NULL : "it is not a boolean";
    case SpvOpConstant:
    case SpvOpSpecConstant:
        return type->op == SpvOpTypeInt || type->op == SpvOpTypeFloat ? NULL : "it is not a number";
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite: {
        Problem problem = check_constant_operands(verifier, inst);
        return problem ? problem : check_constituents(verifier, inst);
    }
    case SpvOpConstantNull:
        return type_contains(type, CONTAINS_RUNTIME_ARRAY | CONTAINS_HANDLE) &&
                       !is_from_extension(type)
                   ? "its type has no null value"
                   : NULL;
    case SpvOpSpecConstantOp: return check_specialized_operation(verifier, inst);
    case SpvOpVariable:
        if (variable_initializer(inst) && !is_value(variable_initializer(inst)))
            return "its initializer is not a value";
        return verify_operation(verifier, inst);
    case SpvOpConstantSampler:
    case SpvOpConstantPipeStorage:
    case SpvOpUndef: return NULL;
    default: return "it must be inside a function";
    }
}

static Problem check_global_operands(const Verifier *verifier, const Inst *inst) {
    FOR_EACH_ID_OPERAND (use, inst) {
        const Inst *def = use->def;
        if (def->op != SpvOpFunction && def->block && !inst_is_global(def))
            return operand_problem(verifier, def, "belongs to a function");
        if (is_non_semantic(def) && !is_non_semantic(inst))
            return operand_problem(verifier, def, "is non-semantic");
        bool may_come_later = !def->type || def->op == SpvOpFunction || def->op == SpvOpGraphARM ||
                              inst_has(def, TRAIT_DEBUG) ||
                              inst->op == SpvOpExtInstWithForwardRefsKHR;
        if (!may_come_later && !is_defined(verifier, def))
            return operand_problem(verifier, def, "is used before it is defined");
    }
    return NULL;
}

static Problem check_global(Verifier *verifier, const Inst *inst) {
    if (inst_has(inst, TRAIT_DEBUG))
        return check_debug_instruction(verifier, inst);
    if (inst->type && !is_defined(verifier, inst->type))
        return "its type is used before it is defined";
    Problem problem = check_global_operands(verifier, inst);
    if (problem)
        return problem;

    if (inst_has(inst, TRAIT_TYPE))
        return check_type(verifier, inst);
    if (inst->op == SpvOpExtInst)
        return inst->ext_set == EXT_SET_NON_SEMANTIC ? NULL : "it must be inside a function";
    if (inst->op == SpvOpConstantCompositeReplicateEXT ||
        inst->op == SpvOpSpecConstantCompositeReplicateEXT) {
        problem = check_constant_operands(verifier, inst);
        return problem ? problem : verify_operation(verifier, inst);
    }
    if (inst->op == SpvOpUntypedVariableKHR)
        return verify_operation(verifier, inst);
    if (is_from_extension(inst) || inst->op == SpvOpDecorationGroup)
        return NULL;
    return inst->type ? check_global_value(verifier, inst) : "it must be inside a function";
}

void verify_globals(Verifier *verifier, const Block *section) {
    // A graph's body is laid out like a function's, but no pass looks into it.
    bool in_graph = false;
    for (Inst *inst = section->first; inst; inst = inst->next) {
        in_graph |= section != module_globals(verifier->module) && is_from_extension(inst);
        verify_that(verifier, inst,
                    in_graph ? check_global_operands(verifier, inst)
                             : check_global(verifier, inst));
        if (verifier->module->has_debug_info)
            verify_attached_debug_info(verifier, inst);
        note_defined(verifier, inst);
    }
}
