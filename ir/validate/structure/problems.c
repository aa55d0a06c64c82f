// Words what the verifier has found.
#include "ir/core/report.h"
#include "ir/validate/structure/verify_rules.h"

static const char *describe_place(Module *module, const Inst *inst) {
    const char *place = opcode_name(inst->op);
    if (inst->id)
        place = arena_format(module->scratch, "%s %s", place, inst_describe(module, inst));
    const Block *block = inst->block;
    if (!block || !block->function || inst->op == SpvOpFunction)
        return place;
    if (block->label && block->label != inst)
        place = arena_format(module->scratch, "%s in block %s", place,
                             inst_describe(module, block->label));
    return arena_format(module->scratch, "%s of function %s", place,
                        inst_describe(module, block->function->def));
}

void verify_fail(const Verifier *verifier, const Inst *inst, Problem problem) {
    Module *module = verifier->module;
    context_fail(module->context, "%s: %s", describe_place(module, inst), problem);
}

Problem operand_problem(const Verifier *verifier, const Inst *def, const char *complaint) {
    Module *module = verifier->module;
    return arena_format(module->scratch, "its operand %s %s", inst_describe(module, def),
                        complaint);
}
