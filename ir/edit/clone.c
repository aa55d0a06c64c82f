#include "ir/edit/clone.h"

#include "ir/core/annotations.h"
#include "ir/core/debug_info.h"

// All but the ids among the operands.
static Inst *clone_shell(Module *module, const Inst *original) {
    Inst *copy = inst_create(module, original->op, original->type, original->operand_count);
    copy->traits = original->traits;
    copy->ext_set = original->ext_set;
    copy->position = original->position;
    copy->location = original->location;
    annotations_copy_all(module, original, copy);
    return copy;
}

static void clone_operands(const Inst *original, Inst *copy, const InstMap *copies) {
    for (uint32_t i = 0; i < original->operand_count; i++) {
        const Operand *from = &original->operands[i];
        Operand *to = &copy->operands[i];
        if (!from->def) {
            to->literal = from->literal;
        } else if (from->link || !inst_has(original, TRAIT_DEBUG)) {
            operand_link(to, copies ? copy_of(copies, from->def) : from->def);
        } else {
            Inst *def = inst_resolve(from->def);
            to->def = def && copies ? copy_of(copies, def) : from->def;
        }
    }
}

Inst *inst_clone(Module *module, const Inst *original) {
    Inst *copy = clone_shell(module, original);
    clone_operands(original, copy, NULL);
    return copy;
}

static void clone_notes(Module *module, const Inst *original, Inst *anchor, const InstMap *copies) {
    for (const Inst *note = note_first(original); note; note = note_next(original, note)) {
        Inst *copy = clone_shell(module, note);
        clone_operands(note, copy, copies);
        note_append(anchor, copy);
    }
}

static void clone_shells(const Block *original, Block *block, InstMap *copies) {
    for (Inst *inst = original->first; inst; inst = inst->next) {
        if (inst_map_get(copies, inst))
            continue;
        Inst *copy = clone_shell(block->module, inst);
        inst_insert(block, NULL, copy);
        inst_map_set(copies, inst, copy);
    }
}

static void clone_all_operands(const Block *original, Block *block, const InstMap *copies) {
    Inst *copy = block->first;
    for (Inst *inst = original->first; inst && copy; inst = inst->next) {
        clone_notes(block->module, inst, copy, copies);
        if (inst_map_get(copies, inst) == copy) {
            clone_operands(inst, copy, copies);
            copy = copy->next;
        }
    }
    if (original->merge) {
        block->merge = clone_shell(block->module, original->merge);
        block->merge->block = block;
        clone_operands(original->merge, block->merge, copies);
    }
}

Block *region_clone(Function *function, Block *after, Block *const *blocks, uint32_t count,
                    InstMap *copies) {
    for (uint32_t i = 0; i < count; i++) {
        after = block_create(function, after);
        inst_map_set(copies, blocks[i]->label, after->label);
        clone_shells(blocks[i], after, copies);
    }
    for (uint32_t i = 0; i < count; i++)
        clone_all_operands(blocks[i], copy_of(copies, blocks[i]->label)->block, copies);
    return after;
}

Function *function_clone(Function *original, InstMap *copies) {
    Module *module = original->module;
    Function *function = function_adopt(module, inst_clone(module, original->def));
    function->end = inst_create(module, SpvOpFunctionEnd, NULL, 0);
    undecorate(function->def, SpvDecorationLinkageAttributes);
    clone_shells(&original->signature, &function->signature, copies);
    BlockVector blocks = {0};
    FOR_EACH_BLOCK (block, original)
        PUSH(module->scratch, &blocks, block);
    region_clone(function, NULL, blocks.items, blocks.count, copies);
    return function;
}
