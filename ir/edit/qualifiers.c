#include "ir/edit/qualifiers.h"

#include "ir/core/ir.h"

// NULL unless it is a variable or a parameter.
static Inst *declaration_behind(Inst *argument) {
    Inst *root = pointer_root(argument);
    if (root->op == SpvOpLoad && type_contains(root->type, CONTAINS_HANDLE))
        root = pointer_root(access_pointer(root));
    return is_any_variable(root) || root->op == SpvOpFunctionParameter ? root : NULL;
}

bool call_can_pass_on_qualifiers(const Inst *call) {
    uint32_t index = 0;
    if (inst_module(call)->has_volatile)
        FOR_EACH_PARAMETER (parameter, call_callee(call))
            if (!declaration_behind(call_argument(call, index++)) &&
                declared_qualifiers(parameter, NO_MEMBER))
                return false;
    return true;
}

void pass_on_qualifiers(const Inst *parameter, Inst *argument) {
    unsigned qualifiers = declared_qualifiers(parameter, NO_MEMBER);
    if (qualifiers & CONTAINS_VOLATILE)
        decorate(declaration_behind(argument), SpvDecorationVolatile);
    if (qualifiers & CONTAINS_COHERENT)
        decorate(declaration_behind(argument), SpvDecorationCoherent);
}
