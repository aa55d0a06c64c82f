// Loads, stores and access chains.
#include "ir/validate/rules/operations.h"

Breach check_accessed_pointer(const Checker *checker, const Instruction *pointer) {
    if (!is_pointer(pointer->type))
        return "access-pointer: what it accesses must be a pointer";
    return checker->addressing == SpvAddressingModelLogical && is(pointer, IS_INACCESSIBLE)
               ? "access-logical: under logical addressing, such a pointer cannot be accessed"
               : NULL;
}

static Breach check_alignment(Checker *checker, const Instruction *inst, uint32_t alignment,
                              const Instruction *pointer_type) {
    const Instruction *pointee = pointee_of(pointer_type);
    uint32_t largest = holds(pointee, HOLDS_8_BYTES)   ? 8
                       : holds(pointee, HOLDS_4_BYTES) ? 4
                       : holds(pointee, HOLDS_2_BYTES) ? 2
                                                       : 1;
    if (!is_power_of_two(alignment))
        return "alignment-power: its alignment must be a power of two";
    if (is_logical_pointer(pointer_type) || alignment >= largest)
        return NULL;
    return breach_or_doubt(
        checker, inst, !holds(pointee, HOLDS_RUNTIME_ARRAY),
        "alignment-size: its alignment is less than the size of a scalar that it accesses");
}

Breach check_memory_operands(Checker *checker, const Instruction *inst, uint32_t *index,
                             const Instruction *pointer_type, uint32_t forbidden_bits) {
    uint32_t mask = word(inst, (*index)++);
    if (!(mask & SpvMemoryAccessAlignedMask) && !is_logical_pointer(pointer_type))
        return "alignment-missing: an access through a buffer address must be Aligned";
    if (!mask)
        return NULL;
    if (mask & forbidden_bits)
        return "access-direction: only a write makes available, and only a read makes visible";
    Breach found = NULL;
    if (mask & SpvMemoryAccessAlignedMask)
        found = check_alignment(checker, inst, word(inst, (*index)++), pointer_type);
    for (uint32_t bit = SpvMemoryAccessMakePointerAvailableMask;
         bit <= SpvMemoryAccessMakePointerVisibleMask && !found; bit <<= 1)
        if (mask & bit)
            found = mask & SpvMemoryAccessNonPrivatePointerMask
                        ? check_memory_scope(checker, inst, arg(inst, (*index)++))
                        : "access-private: an access that makes available or visible must be "
                          "non-private";
    if (!found && mask & SpvMemoryAccessNonPrivatePointerMask &&
        !may_be_shared(storage_of(pointer_type)))
        return "access-storage: NonPrivatePointer is not for this storage class";
    return found;
}

static const char wrong_pointee[] = "access-type: its pointer points to another type";

Breach check_load(Checker *checker, const Instruction *inst) {
    const Instruction *pointer = arg(inst, 0), *type = inst->type;
    Breach found = check_accessed_pointer(checker, pointer);
    if (found)
        return found;
    if (pointee_of(pointer->type) != type)
        return wrong_pointee;
    if (holds(type, HOLDS_RUNTIME_ARRAY) && !relaxes(checker, RELAX_FOR_HLSL))
        return "load-runtime-array: a runtime array cannot be loaded";
    if (!fits(type, COMPUTABLE) && !is_pointer(type) &&
        type->shape & (SHAPE_OTHER | SHAPE_COOPERATIVE))
        return SMALL_TYPE_BREACH;
    if (callers_of(inst) & MESH && storage_of(pointer->type) == SpvStorageClassOutput)
        return "mesh-output-load: a mesh shader may not read its outputs";
    uint32_t index = 1;
    return check_memory_operands(checker, inst, &index, pointer->type,
                                 SpvMemoryAccessMakePointerAvailableMask);
}

static bool is_read_only(const Instruction *inst, SpvStorageClass storage) {
    return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassInput ||
           storage == SpvStorageClassPushConstant ||
           storage == SpvStorageClassShaderRecordBufferKHR ||
           (storage == SpvStorageClassHitAttributeKHR &&
            callers_of(inst) & (ANY_HIT | CLOSEST_HIT));
}

// The same members at the same offsets.
static bool have_one_layout(Checker *checker, const Instruction *a, const Instruction *b) {
    if (a->op != SpvOpTypeStruct || b->op != SpvOpTypeStruct || a->count != b->count ||
        !spend(checker, a->count))
        return false;
    for (uint32_t i = 0; i < a->count; i++) {
        const Decorations *in_a = member_decorations(a, i), *in_b = member_decorations(b, i);
        if ((in_a->kinds & in_b->kinds & DECORATION(Offset) && in_a->offset != in_b->offset) ||
            (a->ids[i] != b->ids[i] && !have_one_layout(checker, a->ids[i], b->ids[i])))
            return false;
    }
    return true;
}

Breach check_store(Checker *checker, const Instruction *inst) {
    const Instruction *pointer = arg(inst, 0), *type = arg_type(inst, 1),
                      *pointee = pointee_of(pointer->type);
    Breach found = check_accessed_pointer(checker, pointer);
    if (found)
        return found;
    if (is_read_only(inst, storage_of(pointer->type)))
        return "store-read-only: this storage is read-only";
    if (pointee != type || type->op == SpvOpTypeVoid) {
        bool is_relaxed = relaxes(checker, RELAX_STRUCT_STORE) && type->op == SpvOpTypeStruct &&
                          pointee->op == SpvOpTypeStruct;
        if (!is_relaxed || !have_one_layout(checker, pointee, type))
            found = breach_or_doubt(checker, inst, !is_relaxed, wrong_pointee);
    }
    uint32_t index = 2;
    return found ? found
                 : check_memory_operands(checker, inst, &index, pointer->type,
                                         SpvMemoryAccessMakePointerVisibleMask);
}

static Breach check_copy_operands(Checker *checker, const Instruction *inst, uint32_t *index,
                                  uint32_t forbidden_bits) {
    uint32_t for_source = *index;
    Breach found = check_memory_operands(checker, inst, index, arg_type(inst, 0), forbidden_bits);
    return found ? found
                 : check_memory_operands(checker, inst, &for_source, arg_type(inst, 1),
                                         forbidden_bits);
}

Breach check_copy_memory(Checker *checker, const Instruction *inst) {
    const Instruction *type = pointee_of(arg_type(inst, 0));
    if (!is(type, IS_TYPE) || type->op == SpvOpTypeVoid || type != pointee_of(arg_type(inst, 1)))
        return "copy-types: it takes two pointers to the same type";
    if (!fits(type, COMPUTABLE))
        return SMALL_TYPE_BREACH;
    if (is_pointer(type) && is(type, IS_FORWARD_POINTER))
        return doubt(checker, inst, "it copies a pointer that is declared forward");
    uint32_t index = 2;
    Breach found = check_copy_operands(checker, inst, &index, 0);
    if (found || index >= inst->count)
        return found;
    if (!is_at_least(checker, 4))
        return "version: a second set of memory operands needs SPIR-V 1.4";
    index = 2;
    found = check_copy_operands(checker, inst, &index, SpvMemoryAccessMakePointerVisibleMask);
    return found ? found
                 : check_copy_operands(checker, inst, &index,
                                       SpvMemoryAccessMakePointerAvailableMask);
}

static bool has_explicit_layout(const Checker *checker, SpvStorageClass storage) {
    return storage == SpvStorageClassUniform || storage == SpvStorageClassStorageBuffer ||
           storage == SpvStorageClassPhysicalStorageBuffer ||
           storage == SpvStorageClassPushConstant ||
           (storage == SpvStorageClassWorkgroup &&
            ENABLES(checker, WorkgroupMemoryExplicitLayoutKHR));
}

static const char index_not_integer[] = "chain-index-type: its indices must be integers";

static Breach check_chain_element(Checker *checker, const Instruction *inst) {
    const Instruction *base_type = arg_type(inst, 0), *element = arg(inst, 1);
    if (!fits(element->type, INT))
        return index_not_integer;
    if (value_or(element, 0) && is_block(pointee_of(base_type)))
        return "chain-element-block: a pointer to a block cannot be stepped to another";
    if (ENABLES(checker, Shader) && has_explicit_layout(checker, storage_of(base_type)) &&
        !decorated(base_type, DECORATION(ArrayStride)))
        return "chain-element-stride: the type of its base needs an ArrayStride";
    return NULL;
}

Breach check_access_chain(Checker *checker, const Instruction *inst) {
    const Instruction *base_type = arg_type(inst, 0), *type = pointee_of(base_type);
    uint32_t first = first_index(inst), limit = checker->rules->limits[LIMIT_CHAIN_INDICES];
    if (!is_pointer(base_type) || storage_of(base_type) != storage_of(inst->type))
        return "chain-storage: its base and its result must be pointers of one storage class";
    if (inst->count - first > limit)
        return breach(checker, "limit-indices: it has more than %u indices", limit);
    for (uint32_t at = first; at < inst->count; at++) {
        const Instruction *index = inst->ids[at];
        if (!fits(index->type, INT))
            return index_not_integer;
        if (is_negative(index) && checker->restricts_pointers && is_logical_pointer(base_type))
            return "chain-index-negative: a constant index may not be negative";
        type = part_of(type, value_or(index, UINT64_MAX));
        if (type == &nothing)
            return "chain-index: an index selects no part of a composite";
    }
    if (type != pointee_of(inst->type))
        return "chain-result: its indices lead to another type than its result points to";
    return first == 1 ? NULL
                      : breach_or_doubt(checker, inst, inst->op == SpvOpPtrAccessChain,
                                        check_chain_element(checker, inst));
}

Breach check_array_length(Checker *checker, const Instruction *inst) {
    const Instruction *type = pointee_of(arg_type(inst, 0));
    uint32_t member = word(inst, 1);
    if (type->op != SpvOpTypeStruct || member + 1 != type->count ||
        arg(type, member)->op != SpvOpTypeRuntimeArray)
        return "array-length-member: it must name the runtime array that ends a struct";
    return checker->restricts_pointers && is(arg(inst, 0), IS_VARIABLE_POINTER)
               ? "array-length-variable: its pointer may not be a variable pointer"
               : NULL;
}

Breach check_pointer_comparison(Checker *checker, const Instruction *inst) {
    const Instruction *type = arg_type(inst, 0);
    bool is_physical = checker->addressing == SpvAddressingModelPhysical32 ||
                       checker->addressing == SpvAddressingModelPhysical64;
    bool is_allowed = checker->addressing == SpvAddressingModelLogical
                          ? allows_variable_pointer(checker, storage_of(type))
                          : is_logical_pointer(type) &&
                                (is_physical || ENABLES(checker, VariablePointersStorageBuffer));
    return is_allowed ? NULL
                      : "pointer-comparison: its operands are not pointers that can be compared";
}
