// Removes the struct members that nothing accesses. A struct that is seen whole, by an operation or
// by another stage, keeps all. Shading languages cannot write the holes that would be left in a
// layout, so a block loses only its last members, and a struct within a block none.

#include "passes/optimize/passes.h"

typedef struct Members {
    Module *module;
    uint32_t whole; // a mark on types that keep everything, at any depth
    uint32_t
        partial; // a mark on structs, with which members stay, then their new numbers, as scratch
    InstVector pending;
} Members;

static void keep_whole(Members *members, Inst *type) {
    if (type && !inst_is_marked(type, members->whole)) {
        inst_mark(type, members->whole, NULL);
        PUSH(members->module->scratch, &members->pending, type);
    }
}

static void keep_member(Members *members, Inst *type, uint32_t member) {
    if (inst_is_marked(type, members->whole))
        return;
    if (!inst_is_marked(type, members->partial))
        inst_mark(type, members->partial,
                  NEW_ARRAY(members->module->scratch, uint32_t, type->operand_count));
    ((uint32_t *)type->scratch)[member] = 1;
}

// The type that an instruction's indices start from, or NULL if it has none. They start at
// operand 1.
static Inst *indexed_type(const Inst *inst) {
    if (is_access_chain(inst) || inst->op == SpvOpArrayLength)
        return pointer_pointee(operand(inst, 0));
    return inst->op == SpvOpCompositeExtract ? operand(inst, EXTRACT_COMPOSITE)->type : NULL;
}

static uint32_t index_at(const Inst *inst, uint32_t at) {
    uint32_t index = 0;
    if (!operand(inst, at))
        return literal(inst, at);
    constant_index(operand(inst, at), &index);
    return index;
}

static bool has_hidden_members(const Inst *variable) {
    switch (pointer_storage_class(variable)) {
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPushConstant:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassPrivate:
    case SpvStorageClassFunction: return !variable_initializer(variable);
    default: return false;
    }
}

static void survey(Members *members, const Inst *inst) {
    Inst *type = indexed_type(inst);
    for (uint32_t at = 1; type && at < inst->operand_count; at++) {
        if (type->op == SpvOpTypeStruct)
            keep_member(members, type, index_at(inst, at));
        type = type_element(type, index_at(inst, at));
    }
    if (type || inst->op == SpvOpLoad || (inst->op == SpvOpVariable && has_hidden_members(inst)))
        return;
    if (inst_has(inst, TRAIT_TYPE | TRAIT_DEBUG)) {
        if (inst->op == SpvOpTypePointer && type_contains(inst, CONTAINS_PHYSICAL_POINTER))
            keep_whole(members, type_pointee(inst));
        return;
    }
    keep_whole(members, inst->type);
    FOR_EACH_ID_OPERAND (use, inst)
        keep_whole(members, inst_has(use->def, TRAIT_TYPE) ? use->def : use->def->type);
}

static const uint32_t *new_numbers(const Members *members, const Inst *type) {
    return inst_scratch(type, members->partial);
}

// Returns whether any member goes. A struct is never left empty.
static bool number_members(Members *members, Inst *type) {
    if (!type->operand_count || inst_is_marked(type, members->whole))
        return false;
    if (!inst_is_marked(type, members->partial))
        keep_member(members, type, 0);
    uint32_t *numbers = type->scratch;
    if (any_member_has_decoration(type, SpvDecorationOffset)) {
        bool is_needed = !has_decoration(type, SpvDecorationBlock) &&
                         !has_decoration(type, SpvDecorationBufferBlock);
        for (uint32_t i = type->operand_count; i-- > 0;) {
            is_needed |= numbers[i];
            numbers[i] = is_needed;
        }
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < type->operand_count; i++)
        numbers[i] = numbers[i] ? kept++ : NO_MEMBER;
    return kept < type->operand_count;
}

static void renumber_indices(const Members *members, Inst *inst) {
    const Inst *type = indexed_type(inst);
    for (uint32_t at = 1; type && at < inst->operand_count; at++) {
        uint32_t index = index_at(inst, at);
        const uint32_t *numbers = new_numbers(members, type);
        if (numbers && numbers[index] != index) {
            const Inst *old = operand(inst, at);
            inst_set_word(inst, at,
                          old ? ID(constant_scalar(members->module, old->type, numbers[index]))
                              : LITERAL(numbers[index]));
        }
        type = type_element(type, index);
    }
}

static void shrink_struct(Inst *type, const uint32_t *numbers) {
    annotations_renumber_members(type, numbers);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < type->operand_count; i++)
        if (numbers[i] != NO_MEMBER)
            inst_set_operand(type, kept++, operand(type, i));
    inst_erase_operands(type, kept, type->operand_count - kept);
    type_summarize(type);
}

bool remove_dead_members(Module *module) {
    // A kernel's structs have no offsets: each member places the next.
    if (!module_is_structured(module) || module_has_capability(module, SpvCapabilityLinkage))
        return false;
    Members members = {.module = module, .whole = module_new_mark(module)};
    members.partial = module_new_mark(module);
    FOR_EACH_GLOBAL (inst, module)
        survey(&members, inst);
    FOR_EACH_MODULE_INST (inst, module)
        survey(&members, inst);
    FOR_EACH (Inst, type, &members.pending)
        FOR_EACH_ID_OPERAND (use, type)
            if (inst_has(use->def, TRAIT_TYPE))
                keep_whole(&members, use->def);

    InstVector shrinking = {0};
    FOR_EACH_GLOBAL (type, module)
        if (type->op == SpvOpTypeStruct && number_members(&members, type))
            PUSH(module->scratch, &shrinking, type);
    if (!shrinking.count || !may_rewrite(module, "remove unused struct members", NULL))
        return false;
    FOR_EACH_MODULE_INST (inst, module)
        renumber_indices(&members, inst);
    FOR_EACH (Inst, type, &shrinking)
        shrink_struct(type, new_numbers(&members, type));
    return true;
}
