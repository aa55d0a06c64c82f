// OpSpecConstantOp, which is held to the rules of the operation within it.
#include "ir/validate/rules/operations.h"

static bool is_for_kernels(uint32_t op) {
    switch (op) {
    case SpvOpConvertFToS:
    case SpvOpConvertSToF:
    case SpvOpConvertFToU:
    case SpvOpConvertUToF:
    case SpvOpConvertPtrToU:
    case SpvOpConvertUToPtr:
    case SpvOpGenericCastToPtr:
    case SpvOpPtrCastToGeneric:
    case SpvOpBitcast:
    case SpvOpFNegate:
    case SpvOpFAdd:
    case SpvOpFSub:
    case SpvOpFMul:
    case SpvOpFDiv:
    case SpvOpFRem:
    case SpvOpFMod:
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
    case SpvOpPtrAccessChain:
    case SpvOpInBoundsPtrAccessChain: return true;
    default: return false;
    }
}

static bool is_allowed(const Checker *checker, uint32_t op) {
    if (op == SpvOpQuantizeToF16)
        return ENABLES(checker, Shader);
    if (op == SpvOpUConvert && !is_at_least(checker, 4) &&
        !has_extension(checker, "SPV_AMD_gpu_shader_int16"))
        return ENABLES(checker, Kernel);
    return is_for_kernels(op) ? ENABLES(checker, Kernel) : operation_of(op)->flags & SPECIALIZABLE;
}

Breach check_constant_operation(Checker *checker, const Instruction *inst) {
    Instruction inner = without_operands(inst, 1);
    inner.op = (uint16_t)word(inst, 0);
    if (!is_covered(inner.op))
        return give_up(checker, inst, "the instruction", opcode_name(inner.op));
    if (!is_allowed(checker, inner.op))
        return "constant-operation: this operation cannot make a specialization constant here";
    FOR_EACH_ARG (def, at, &inner)
        if (!is(def, IS_CONSTANT | IS_TYPE) && def->op != SpvOpUndef)
            doubt(checker, inst, "an operand is not a constant");
    if (is_access_chain(&inner) || !fits(inst->type, COMPUTABLE))
        return breach_or_doubt(checker, inst, !is_pointer(inst->type) && !is_access_chain(&inner),
                               SMALL_TYPE_BREACH);
    // No environment says more about these than about their result's type.
    bool is_certain =
        !(inst->type->shape & SHAPE_NOT_IEEE) && !(arg_type(&inner, 0)->shape & SHAPE_NOT_IEEE);
    return breach_or_doubt(checker, inst, is_certain, check_operation(checker, &inner));
}
