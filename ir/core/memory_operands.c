#include "ir/core/memory_operands.h"

enum {
    SCOPED_ACCESS = SpvMemoryAccessMakePointerAvailableMask | SpvMemoryAccessMakePointerVisibleMask,
    // Any other bit is a vendor's hint about aliasing.
    KNOWN_ACCESS = SCOPED_ACCESS | SpvMemoryAccessVolatileMask | SpvMemoryAccessAlignedMask |
                   SpvMemoryAccessNontemporalMask | SpvMemoryAccessNonPrivatePointerMask,
};

// Reads one set of operands as it applies to a load or to a store, and steps past it.
static MemoryOperands read_operands(const Inst *inst, uint32_t *at, bool for_store) {
    MemoryOperands operands = {0};
    if (*at >= inst->operand_count)
        return operands;
    uint32_t mask = literal(inst, (*at)++);
    operands.mask = mask & KNOWN_ACCESS;
    if (mask & SpvMemoryAccessAlignedMask)
        operands.alignment = literal(inst, (*at)++);
    Inst *available =
        mask & SpvMemoryAccessMakePointerAvailableMask ? operand(inst, (*at)++) : NULL;
    Inst *visible = mask & SpvMemoryAccessMakePointerVisibleMask ? operand(inst, (*at)++) : NULL;
    operands.scope = for_store ? available : visible;
    while (*at < inst->operand_count && operand(inst, *at))
        (*at)++;
    return operands;
}

MemoryOperands memory_operands(const Inst *access) {
    uint32_t at = access_mask_index(access);
    return read_operands(access, &at, !access->type);
}

Inst *set_memory_operands(Inst *access, MemoryOperands operands) {
    Module *module = inst_module(access);
    uint32_t scope_bit = access->type ? SpvMemoryAccessMakePointerVisibleMask
                                      : SpvMemoryAccessMakePointerAvailableMask;
    inst_resize(module, access, access_mask_index(access));
    uint32_t mask = (operands.mask & ~(uint32_t)SCOPED_ACCESS) | (operands.scope ? scope_bit : 0);
    if (mask)
        inst_append(module, access, LITERAL(mask));
    if (mask & SpvMemoryAccessAlignedMask)
        inst_append(module, access, LITERAL(operands.alignment));
    if (operands.scope)
        inst_append(module, access, ID(operands.scope));
    return access;
}

Inst *build_load_with(Builder *builder, Inst *pointer, MemoryOperands operands) {
    return set_memory_operands(build_load(builder, pointer), operands);
}

Inst *build_store_with(Builder *builder, Inst *pointer, Inst *value, MemoryOperands operands) {
    return set_memory_operands(build_store(builder, pointer, value), operands);
}

static uint32_t copy_mask_index(const Inst *copy) {
    return copy->op == SpvOpCopyMemorySized ? COPY_SOURCE + 2 : COPY_SOURCE + 1;
}

void copy_operands(const Inst *copy, MemoryOperands *for_target, MemoryOperands *for_source) {
    uint32_t first = copy_mask_index(copy);
    uint32_t at = first;
    *for_target = read_operands(copy, &at, true);
    if (at >= copy->operand_count) // one set serves both
        at = first;
    *for_source = read_operands(copy, &at, false);
}

void set_copy_operands(Inst *copy, MemoryOperands for_target, MemoryOperands for_source) {
    Module *module = inst_module(copy);
    uint32_t alignment =
        for_target.alignment < for_source.alignment ? for_target.alignment : for_source.alignment;
    uint32_t mask = (for_target.mask | for_source.mask) &
                    ~(uint32_t)(SCOPED_ACCESS | SpvMemoryAccessAlignedMask);
    mask |= (alignment ? SpvMemoryAccessAlignedMask : 0) |
            (for_target.scope ? SpvMemoryAccessMakePointerAvailableMask : 0) |
            (for_source.scope ? SpvMemoryAccessMakePointerVisibleMask : 0);
    inst_resize(module, copy, copy_mask_index(copy));
    if (mask)
        inst_append(module, copy, LITERAL(mask));
    if (alignment)
        inst_append(module, copy, LITERAL(alignment));
    if (for_target.scope)
        inst_append(module, copy, ID(for_target.scope));
    if (for_source.scope)
        inst_append(module, copy, ID(for_source.scope));
}

Inst *split_copy(Inst *copy) {
    MemoryOperands for_target, for_source;
    copy_operands(copy, &for_target, &for_source);
    Builder builder = builder_before(copy);
    Inst *value = build_load_with(&builder, operand(copy, COPY_SOURCE), for_source);
    Inst *store = build_store_with(&builder, operand(copy, COPY_TARGET), value, for_target);
    inst_remove(copy);
    return store;
}
