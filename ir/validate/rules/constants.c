// Constants and undefined values.
#include "ir/validate/rules/operations.h"

Breach check_constant_composite(Checker *checker, const Instruction *inst) {
    FOR_EACH_ARG (part, at, inst) {
        if (!is(part, IS_CONSTANT) && part->op != SpvOpUndef)
            return "constant-part: its parts must be constants or undefined";
        if (is(part, IS_SPEC_CONSTANT) && !is(inst, IS_SPEC_CONSTANT))
            return "constant-specialized: a part is a specialization constant, and the whole is "
                   "not";
    }
    return check_parts(checker, inst);
}

Breach check_undefined(Checker *checker, const Instruction *inst) {
    (void)checker;
    if (inst->type->op == SpvOpTypeVoid)
        return "undefined-void: there is no value of type void";
    return fits(inst->type, COMPUTABLE) || is_pointer(inst->type) ? NULL : SMALL_TYPE_BREACH;
}

Breach check_null(Checker *checker, const Instruction *inst) {
    return holds(inst->type, HOLDS_NO_NULL) ? "null-type: its type has no null value"
                                            : check_undefined(checker, inst);
}
