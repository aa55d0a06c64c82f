// Atomics and barriers, beyond their signatures.
#include "ir/validate/rules/chapters.h"

static bool has_capability_for(const Checker *checker, uint32_t op, const Instruction *type) {
    uint32_t width = width_of(type);
    if (fits(type, INT))
        return width != 64 || ENABLES(checker, Int64Atomics);
    if (op == SpvOpAtomicFAddEXT && ENABLES(checker, Shader))
        return width == 16   ? ENABLES(checker, AtomicFloat16AddEXT)
               : width == 32 ? ENABLES(checker, AtomicFloat32AddEXT)
                             : ENABLES(checker, AtomicFloat64AddEXT);
    if ((op == SpvOpAtomicFMinEXT || op == SpvOpAtomicFMaxEXT) && ENABLES(checker, Shader))
        return width == 16   ? ENABLES(checker, AtomicFloat16MinMaxEXT)
               : width == 32 ? ENABLES(checker, AtomicFloat32MinMaxEXT)
                             : ENABLES(checker, AtomicFloat64MinMaxEXT);
    return true;
}

static bool allows_atomics(const Checker *checker, SpvStorageClass storage) {
    return may_be_shared(storage) || storage == SpvStorageClassAtomicCounter ||
           storage == SpvStorageClassTaskPayloadWorkgroupEXT ||
           (storage == SpvStorageClassFunction && !ENABLES(checker, Shader));
}

Breach check_atomic(Checker *checker, const Instruction *inst) {
    const Instruction *pointee = pointee_of(arg_type(inst, 0));
    bool is_flag = inst->op == SpvOpAtomicFlagTestAndSet || inst->op == SpvOpAtomicFlagClear;
    if (is_flag ? !fits(pointee, INT32)
                : pointee != (inst->op == SpvOpAtomicStore ? arg_type(inst, 3) : inst->type))
        return "atomic-type: its pointer must point to the type of its value";
    if (!allows_atomics(checker, storage_of(arg_type(inst, 0))))
        return "atomic-storage: this storage class has no atomics";
    return has_capability_for(checker, inst->op, pointee)
               ? NULL
               : "capability: no capability allows this atomic on numbers of its width";
}

Breach check_control_barrier(Checker *checker, const Instruction *inst) {
    return is_at_least(checker, 3)
               ? NULL
               : limit_to_stages(checker, inst, TESS_CONTROL | COMPUTE | KERNEL | TASK_NV | MESH_NV,
                                 "before SPIR-V 1.3, it");
}

Breach check_interlock(Checker *checker, const Instruction *inst) {
    (void)checker;
    return callers_of(inst) & LACKS_INTERLOCK
               ? "interlock-mode: its entry point needs an interlock mode"
               : NULL;
}
