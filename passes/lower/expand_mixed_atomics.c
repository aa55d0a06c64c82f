// In WGSL an atomic's type says whether its minimum and maximum are signed. This makes one of the
// other signedness, such as --repack-buffers leaves, a loop round a compare-exchange.

#include "passes/lower/passes.h"

enum { ATOMIC_VALUE = ATOMIC_SEMANTICS + 1 };

// GLSLstd450Bad for an instruction that can stay.
static enum GLSLstd450 mixed_operation(const Inst *inst) {
    switch (inst->op) {
    case SpvOpAtomicSMin: return type_is_signed(inst->type) ? GLSLstd450Bad : GLSLstd450SMin;
    case SpvOpAtomicSMax: return type_is_signed(inst->type) ? GLSLstd450Bad : GLSLstd450SMax;
    case SpvOpAtomicUMin: return type_is_signed(inst->type) ? GLSLstd450UMin : GLSLstd450Bad;
    case SpvOpAtomicUMax: return type_is_signed(inst->type) ? GLSLstd450UMax : GLSLstd450Bad;
    default: return GLSLstd450Bad;
    }
}

// The first guess is the operand itself, with which a match changes nothing.
static void expand(Inst *atomic) {
    Module *module = inst_module(atomic);
    Inst *value = operand(atomic, ATOMIC_VALUE);
    Builder builder = builder_before(atomic);
    Block *merge = builder_split_block(&builder);
    Block *before = builder.block;
    Block *loop = block_create(before->function, before);
    build_branch(&builder, loop);

    builder.block = loop;
    Inst *guess = phi_create(loop, atomic->type, 2);
    Inst *wanted = BUILD_GLSL(&builder, mixed_operation(atomic), atomic->type, guess, value);
    Inst *found = BUILD(&builder, SpvOpAtomicCompareExchange, atomic->type, access_pointer(atomic),
                        operand(atomic, ATOMIC_SCOPE), operand(atomic, ATOMIC_SEMANTICS),
                        constant_u32(module, SpvMemorySemanticsMaskNone), wanted, guess);
    Inst *is_done = BUILD(&builder, SpvOpIEqual, type_bool(module), found, guess);
    block_set_loop_merge(loop, merge, loop);
    build_conditional(&builder, is_done, merge, loop);
    phi_add(guess, value, before);
    phi_add(guess, found, loop);
    inst_replace(atomic, found);
}

bool expand_mixed_atomics(Module *module) {
    if (!module_has_capability(module, SpvCapabilityShader))
        return false;
    InstVector atomics = {0};
    FOR_EACH_MODULE_INST (inst, module)
        if (mixed_operation(inst) != GLSLstd450Bad)
            PUSH(module->scratch, &atomics, inst);
    bool changed = atomics.count != 0;
    while (atomics.count) // backwards, as each splits its block
        expand(POP(&atomics));
    return changed;
}
