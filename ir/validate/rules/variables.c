// Variables, and what each storage class may hold.
#include "ir/validate/rules/chapters.h"

Stages stages_of_storage(const Checker *checker, SpvStorageClass storage) {
    switch (storage) {
    case SpvStorageClassOutput:
        return checker->is_vulkan ? ALL_STAGES & ~(COMPUTE | RAY_STAGES) : ALL_STAGES;
    case SpvStorageClassWorkgroup: return checker->is_vulkan ? WITH_WORKGROUPS : ALL_STAGES;
    case SpvStorageClassCallableDataKHR: return TRACERS | CALLABLE;
    case SpvStorageClassIncomingCallableDataKHR: return CALLABLE;
    case SpvStorageClassRayPayloadKHR: return TRACERS;
    case SpvStorageClassIncomingRayPayloadKHR: return ANY_HIT | CLOSEST_HIT | MISS;
    case SpvStorageClassHitAttributeKHR: return HITS;
    case SpvStorageClassShaderRecordBufferKHR: return RAY_STAGES;
    case SpvStorageClassTaskPayloadWorkgroupEXT: return TASK | MESH;
    default: return ALL_STAGES;
    }
}

static Breach count_variable(Checker *checker, const Instruction *inst) {
    uint32_t *count =
        inst->block ? &checker->local_variable_count : &checker->global_variable_count;
    uint32_t limit =
        checker->rules->limits[inst->block ? LIMIT_LOCAL_VARIABLES : LIMIT_GLOBAL_VARIABLES];
    return (*count)++ == limit
               ? breach(checker, "limit-variables: the module has more than %u %s variables", limit,
                        inst->block ? "local" : "global")
               : NULL;
}

static Breach check_initializer(const Instruction *inst, SpvStorageClass storage) {
    const Instruction *value = arg(inst, VARIABLE_INITIALIZER);
    if (inst->count <= VARIABLE_INITIALIZER)
        return NULL;
    if (storage == SpvStorageClassInput || storage == SpvStorageClassTaskPayloadWorkgroupEXT ||
        (is_imported(inst) && !inst->block))
        return "initializer-storage: an input, a task payload or an import has no initializer";
    if (value->type != pointee_of(inst->type) ||
        !(is(value, IS_CONSTANT) || (value->op == SpvOpVariable && !value->block)))
        return "initializer: its initializer must be a constant or a global variable, of the type "
               "that it holds";
    return NULL;
}

static bool may_hold_its_booleans(const Instruction *inst, SpvStorageClass storage) {
    switch (storage) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        return decorated(inst, DECORATION(BuiltIn)) ||
               !holds(pointee_of(inst->type), HOLDS_USER_BOOL);
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassAtomicCounter:
    case SpvStorageClassImage: return false;
    default: return true;
    }
}

static bool is_private(SpvStorageClass storage) {
    return storage == SpvStorageClassFunction || storage == SpvStorageClassPrivate;
}

static Breach check_held_pointers(Checker *checker, const Instruction *inst,
                                  SpvStorageClass storage) {
    uint32_t held = pointee_of(inst->type)->holds & HOLDS_LOGICAL_POINTER, allowed = 0;
    if (is_private(storage) && allows_variable_pointer(checker, SpvStorageClassStorageBuffer))
        allowed |= HOLDS_STORAGE_BUFFER_POINTER;
    if (is_private(storage) && allows_variable_pointer(checker, SpvStorageClassWorkgroup))
        allowed |= HOLDS_WORKGROUP_POINTER;
    if (!checker->restricts_pointers || !(held & ~allowed))
        return NULL;
    return breach_or_doubt(checker, inst, !(held & allowed),
                           "variable-holds-pointer: it may not hold such a logical pointer");
}

static bool has_small_storage(const Checker *checker, const Instruction *pointer, bool of_8_bits) {
    while (is_pointer(pointee_of(pointer)))
        pointer = pointee_of(pointer);
    bool in_buffers = of_8_bits ? ENABLES(checker, StorageBuffer8BitAccess)
                                : ENABLES(checker, StorageBuffer16BitAccess);
    switch (storage_of(pointer)) {
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer: return in_buffers;
    case SpvStorageClassUniform:
        return (of_8_bits ? ENABLES(checker, UniformAndStorageBuffer8BitAccess)
                          : ENABLES(checker, UniformAndStorageBuffer16BitAccess)) ||
               (in_buffers && decorated(unarrayed(pointee_of(pointer)), DECORATION(BufferBlock)));
    case SpvStorageClassPushConstant:
        return of_8_bits ? ENABLES(checker, StoragePushConstant8)
                         : ENABLES(checker, StoragePushConstant16);
    case SpvStorageClassInput:
    case SpvStorageClassOutput: return !of_8_bits && ENABLES(checker, StorageInputOutput16);
    case SpvStorageClassWorkgroup:
        return of_8_bits ? ENABLES(checker, WorkgroupMemoryExplicitLayout8BitAccessKHR)
                         : ENABLES(checker, WorkgroupMemoryExplicitLayout16BitAccessKHR);
    default: return false;
    }
}

static Breach check_contents(Checker *checker, const Instruction *inst, SpvStorageClass storage) {
    const Instruction *pointee = pointee_of(inst->type);
    if (holds(pointee, HOLDS_BOOL) && !may_hold_its_booleans(inst, storage))
        return "variable-holds-bool: memory that is seen from outside may not hold a Boolean";
    if (holds(pointee, HOLDS_COOPERATIVE) && !is_private(storage))
        return "variable-holds-cooperative: only Function and Private storage may hold a "
               "cooperative matrix";
    if (!fits(pointee, COMPUTABLE) &&
        ((holds(pointee, HOLDS_STORAGE_ONLY_8) && !has_small_storage(checker, inst->type, true)) ||
         (holds(pointee, HOLDS_STORAGE_ONLY_16) && !has_small_storage(checker, inst->type, false))))
        return "small-type-storage: no capability allows 8- or 16-bit numbers in this storage "
               "class";
    return check_held_pointers(checker, inst, storage);
}

static void note_buffer(Checker *checker, const Instruction *inst, SpvStorageClass storage) {
    const Instruction *block = unarrayed(pointee_of(inst->type));
    if ((storage == SpvStorageClassUniform && is_block(block)) ||
        (storage == SpvStorageClassStorageBuffer && decorated(block, DECORATION(Block))))
        ((Instruction *)inst->type)->facts |= IS_BUFFER_POINTER;
    checker->selectable_variable_count +=
        storage == SpvStorageClassStorageBuffer || storage == SpvStorageClassWorkgroup;
}

Breach check_variable(Checker *checker, const Instruction *inst) {
    SpvStorageClass storage = (SpvStorageClass)word(inst, VARIABLE_STORAGE);
    if (storage_of(inst->type) != storage)
        return "variable-type: its type must be a pointer of its own storage class";
    if (storage == SpvStorageClassGeneric || storage == SpvStorageClassPhysicalStorageBuffer ||
        (storage == SpvStorageClassFunction) != (inst->block != NULL))
        return "variable-storage: a variable cannot have this storage class here";
    note_buffer(checker, inst, storage);
    Breach found = count_variable(checker, inst);
    found = found ? found : check_initializer(inst, storage);
    return found ? found : check_contents(checker, inst, storage);
}
