#include "ir/core/operands.h"

#include "ir/core/constants.h"

void variable_set_initializer(Inst *variable, Inst *initializer) {
    inst_resize(inst_module(variable), variable, 1);
    if (initializer)
        inst_append(inst_module(variable), variable, ID(initializer));
}

Inst *type_at_index(const Inst *type, const Inst *index) {
    uint32_t member = 0;
    if (type->op == SpvOpTypeStruct)
        constant_index(index, &member);
    return type_element(type, member);
}

Inst *pointer_root(const Inst *pointer) {
    while (inst_has(pointer, TRAIT_DERIVES_POINTER) || pointer->op == SpvOpCopyObject)
        pointer = pointer_source(pointer);
    return (Inst *)pointer;
}

Inst *phi_value_from(const Inst *phi, const Block *predecessor) {
    for (uint32_t i = 0; i < phi_count(phi); i++)
        if (operand(phi, 2 * i + 1) == predecessor->label)
            return phi_value(phi, i);
    return NULL;
}

void phi_add(Inst *phi, Inst *value, Block *predecessor) {
    uint32_t end = phi->operand_count;
    inst_resize(predecessor->module, phi, end + 2);
    operand_link(&phi->operands[end], value);
    operand_link(&phi->operands[end + 1], predecessor->label);
}

BlockRole block_role(const Block *block) {
    BlockRole role = {0};
    FOR_EACH_USE (use, block->label) {
        Block *from = use->user->block;
        if (use->user == from->merge) {
            *(use_index(use) == MERGE_BLOCK ? &role.merge_of : &role.continue_of) = from;
        } else if (use->user->op != SpvOpPhi) {
            role.predecessor = from;
            role.edges++;
        }
    }
    return role;
}

Block *block_plain_predecessor(const Block *block) {
    Block *predecessor = NULL;
    FOR_EACH_USE (use, block->label) {
        if (use->user->op == SpvOpPhi)
            continue;
        if (predecessor || !inst_has(use->user, TRAIT_TERMINATOR))
            return NULL;
        predecessor = use->user->block;
    }
    return predecessor;
}

// The words of a case: its literal, as wide as the selector, and its target.
static uint32_t case_words(const Inst *branch) {
    return type_width(operand(branch, SWITCH_SELECTOR)->type) > 32 ? 3 : 2;
}

uint32_t switch_case_count(const Inst *branch) {
    return (branch->operand_count - SWITCH_FIRST_CASE) / case_words(branch);
}

uint64_t switch_case_value(const Inst *branch, uint32_t index) {
    uint32_t first = SWITCH_FIRST_CASE + index * case_words(branch);
    uint64_t value = literal(branch, first);
    if (case_words(branch) == 3)
        value |= (uint64_t)literal(branch, first + 1) << 32;
    return value & width_mask(type_width(operand(branch, SWITCH_SELECTOR)->type));
}

Block *switch_case_target(const Inst *branch, uint32_t index) {
    return operand_block(branch, SWITCH_FIRST_CASE + (index + 1) * case_words(branch) - 1);
}

void switch_add_case(Inst *branch, uint64_t value, Block *target) {
    const Inst *type = operand(branch, SWITCH_SELECTOR)->type;
    if (type_is_signed(type))
        value = (uint64_t)int_from_bits(value, type_width(type));
    inst_append(target->module, branch, LITERAL(value));
    if (case_words(branch) == 3)
        inst_append(target->module, branch, LITERAL(value >> 32));
    inst_append(target->module, branch, ID(target->label));
}
