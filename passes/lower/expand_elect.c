// Replaces OpGroupNonUniformElect, which naga does not read, by a count: the elected invocation is
// the one with no active invocation below it.

#include "passes/lower/passes.h"
#include "passes/shared/expansion.h"

static bool expand(Inst *inst) {
    if (inst->op != SpvOpGroupNonUniformElect)
        return false;
    Module *module = inst_module(inst);
    Builder builder = builder_before(inst);
    Inst *one = constant_u32(module, 1);
    Inst *below =
        build_words(&builder, SpvOpGroupNonUniformIAdd, one->type,
                    WORDS(ID(operand(inst, 0)), LITERAL(SpvGroupOperationExclusiveScan), ID(one)));
    inst_replace(inst, build_comparison_with_zero(&builder, SpvOpIEqual, below));
    module_add_capability(module, SpvCapabilityGroupNonUniformArithmetic);
    return true;
}

bool expand_elect(Module *module) {
    return rewrite_each_inst(module, expand);
}
