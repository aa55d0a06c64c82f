// Conversions, beyond their signatures.
#include "ir/validate/rules/chapters.h"

Breach check_width_conversion(Checker *checker, const Instruction *inst) {
    (void)checker;
    const Instruction *from = arg_type(inst, 0);
    bool changes = inst->op == SpvOpFConvert ? component_of(from) != component_of(inst->type)
                                             : width_of(from) != width_of(inst->type);
    return changes ? NULL : "conversion-width: it must convert to another width";
}

static bool can_hold_address(const Checker *checker, const Instruction *type) {
    return is_pointer(type) || fits(type, INT) ||
           (fits(type, INTS | BITS_32) &&
            (is_at_least(checker, 5) || has_extension(checker, "SPV_KHR_physical_storage_buffer")));
}

Breach check_bitcast(Checker *checker, const Instruction *inst) {
    static const char wrong_size[] =
        "bitcast-size: its operand and its result must be numbers of the same total size";
    const Instruction *from = arg_type(inst, 0), *to = inst->type;
    if (is_pointer(from) || is_pointer(to))
        return can_hold_address(checker, from) && can_hold_address(checker, to)
                   ? NULL
                   : "bitcast-pointer: a pointer can only be cast to and from pointers and "
                     "integers";
    if (to->shape & SHAPE_COOPERATIVE) {
        Breach found = check_cooperative_shapes(checker, inst, from, false);
        return found || width_of(from) == width_of(to)
                   ? found
                   : breach_or_doubt(checker, inst, false, wrong_size);
    }
    return fits(from, NUMBERS) && fits(to, NUMBERS) &&
                   width_of(from) * lanes_of(from) == width_of(to) * lanes_of(to)
               ? NULL
               : wrong_size;
}

Breach check_address_conversion(Checker *checker, const Instruction *inst) {
    const Instruction *type = inst->op == SpvOpConvertUToPtr ? inst->type : arg_type(inst, 0);
    if (!is_pointer(type) || checker->addressing == SpvAddressingModelLogical ||
        (checker->addressing == SpvAddressingModelPhysicalStorageBuffer64 &&
         is_logical_pointer(type)))
        return "address-conversion: only a physical pointer converts to and from an integer";
    return NULL;
}

Breach check_handle_conversion(Checker *checker, const Instruction *inst) {
    (void)checker;
    return inst->type->op == SpvOpTypeAccelerationStructureKHR && is_handle(arg_type(inst, 0))
               ? NULL
               : "handle-conversion: it turns 64 unsigned bits into an acceleration structure";
}
