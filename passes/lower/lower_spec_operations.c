// Computes OpSpecConstantOp and OpSpecConstantComposite inside functions, since naga has no
// expressions over overrides. The scalars stay open. What sizes an array stays as it is:
// --freeze-sizing-constants comes first.

#include "passes/lower/passes.h"
#include "passes/shared/local_constants.h"

static bool is_spec_operation(const Inst *inst) {
    return inst->op == SpvOpSpecConstantComposite ||
           (inst->op == SpvOpSpecConstantOp && !type_is_pointer(inst->type));
}

static Inst *build_operation(Builder *builder, const Inst *constant, void *context) {
    (void)context;
    Inst *operation = build_ids(builder, (SpvOp)literal(constant, 0), constant->type, NULL, 0);
    for (uint32_t at = 1; at < constant->operand_count; at++)
        inst_append(builder->module, operation, operand_word(constant, at));
    return operation;
}

bool lower_spec_operations(Module *module) {
    return localize_constants(module, (ConstantRule){is_spec_operation, build_operation, NULL});
}
