// The layouts and views through which cooperative matrices are loaded from tensors.
#include "ir/validate/rules/chapters.h"

enum {
    TENSOR_DIMENSIONS,
    TENSOR_CLAMP_MODE,
    TENSOR_HAS_DIMENSIONS = TENSOR_CLAMP_MODE,
    TENSOR_PERMUTATION
};
enum { MAX_DIMENSIONS = 5, LAST_CLAMP_MODE = 4 };

static Breach check_tensor_type(Checker *checker, const Instruction *inst, bool has_its_operands) {
    const Instruction *dimensions = arg(inst, TENSOR_DIMENSIONS);
    return has_its_operands && fits(dimensions->type, INT32) &&
                   value_or(dimensions, 1) - 1 < MAX_DIMENSIONS
               ? check_unique_type(checker, inst)
               : "tensor-type: it needs 1 to 5 dimensions, and a clamp mode or a permutation of "
                 "them";
}

Breach check_tensor_layout_type(Checker *checker, const Instruction *inst) {
    const Instruction *mode = arg(inst, TENSOR_CLAMP_MODE);
    return check_tensor_type(checker, inst,
                             fits(mode->type, INT32) && value_or(mode, 0) <= LAST_CLAMP_MODE);
}

Breach check_tensor_view_type(Checker *checker, const Instruction *inst) {
    uint32_t count = inst->count - TENSOR_PERMUTATION, seen = 0;
    bool permutes = fits(arg_type(inst, TENSOR_HAS_DIMENSIONS), BOOL) &&
                    value_or(arg(inst, TENSOR_DIMENSIONS), count) == count;
    for (uint32_t i = 0; i < count && permutes; i++) {
        uint64_t place = 0;
        const Instruction *index = arg(inst, TENSOR_PERMUTATION + i);
        if (count > MAX_DIMENSIONS || (fits(index->type, INT32) && !integer_value(index, &place)))
            return doubt(checker, inst, "its permutation is not known");
        permutes = fits(index->type, INT32) && place < count && !(seen >> place & 1);
        seen |= 1U << place % MAX_DIMENSIONS;
    }
    return check_tensor_type(checker, inst, permutes);
}

static uint64_t value_count(uint32_t op, uint64_t dimensions) {
    return op == SpvOpTensorLayoutSetClampValueNV ? 1
           : op == SpvOpTensorViewSetClipNV       ? 4
           : op == SpvOpTensorLayoutSliceNV       ? 2 * dimensions
                                                  : dimensions;
}

Breach check_tensor_operation(Checker *checker, const Instruction *inst) {
    (void)checker;
    bool is_view = inst->op == SpvOpCreateTensorViewNV ||
                   inst->op == SpvOpTensorViewSetDimensionNV ||
                   inst->op == SpvOpTensorViewSetStrideNV || inst->op == SpvOpTensorViewSetClipNV;
    bool suits = inst->type->op == (is_view ? SpvOpTypeTensorViewNV : SpvOpTypeTensorLayoutNV);
    uint64_t dimensions = 0;
    if (inst->count && integer_value(arg(inst->type, TENSOR_DIMENSIONS), &dimensions))
        suits &= inst->count - 1U == value_count(inst->op, dimensions);
    FOR_EACH_ARG (operand, at, inst)
        suits &= at ? fits(operand->type, INT32) : operand->type == inst->type;
    return suits ? NULL
                 : "tensor-operands: it takes a layout or a view of its result's type, and a "
                   "32-bit integer for each value";
}

static Breach check_decoder(Checker *checker, const Instruction *inst, const Instruction *function,
                            const Instruction *layout) {
    const Instruction *type = arg(function, FUNCTION_TYPE);
    bool suits = function->op == SpvOpFunction && function->type == element_of(inst->type) &&
                 storage_of(arg(type, 1)) == SpvStorageClassPhysicalStorageBuffer;
    for (uint32_t at = 2; at <= 3; at++)
        suits &=
            arg(type, at)->op == SpvOpTypeArray &&
            !values_differ(arg(arg(type, at), COMPOSITE_LENGTH), arg(layout, TENSOR_DIMENSIONS));
    return suits ? NULL
                 : breach_or_doubt(checker, inst,
                                   function->op != SpvOpFunction || is_pointer(arg(type, 1)),
                                   "tensor-decoder: its decoder must turn a buffer address and two "
                                   "coordinates into a component");
}

Breach check_tensor_access(Checker *checker, const Instruction *inst) {
    bool stores = inst->op == SpvOpCooperativeMatrixStoreTensorNV;
    const Instruction *layout = arg_type(inst, 2);
    SpvStorageClass storage = storage_of(arg_type(inst, 0));
    uint32_t index = 3;
    Breach found = check_accessed_pointer(checker, arg(inst, 0));
    found = found ? found
                  : check_memory_operands(checker, inst, &index, arg_type(inst, 0),
                                          stores ? SpvMemoryAccessMakePointerVisibleMask
                                                 : SpvMemoryAccessMakePointerAvailableMask);
    if (found)
        return found;
    uint32_t mask = word(inst, index++);
    bool decodes = mask & SpvTensorAddressingOperandsDecodeFuncMask;
    if (arg_type(inst, 1)->op != SpvOpTypeCooperativeMatrixKHR ||
        layout->op != SpvOpTypeTensorLayoutNV || !holds_cooperative_data(storage) ||
        (mask & SpvTensorAddressingOperandsTensorViewMask &&
         arg_type(inst, index++)->op != SpvOpTypeTensorViewNV) ||
        (decodes && stores))
        return "tensor-access: it moves a cooperative matrix to or from a buffer or Workgroup "
               "memory, by a layout and a view";
    return decodes ? check_decoder(checker, inst, arg(inst, index), layout) : NULL;
}
