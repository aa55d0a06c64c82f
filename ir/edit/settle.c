#include "ir/edit/settle.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/stages.h"
#include "ir/core/debug_info.h"
#include "ir/core/ir.h"

static bool renumber(Module *module, Inst *inst) {
    if (!inst->id)
        return false;
    bool changed = inst->id != module->next_id;
    inst->id = module->next_id++;
    return changed;
}

static bool renumber_list(Module *module, const Block *list) {
    bool changed = false;
    for (Inst *inst = list->first; inst; inst = inst->next) {
        for (Inst *note = note_first(inst); note; note = note_next(inst, note))
            changed |= renumber(module, note);
        changed |= renumber(module, inst);
    }
    return changed;
}

bool module_compact_ids(Module *module) {
    uint32_t old_bound = module->next_id;
    bool changed = false;
    module->next_id = 1;
    for (int section = 0; section < SECTION_TRAILER; section++)
        changed |= renumber_list(module, &module->sections[section]);
    FOR_EACH_FUNCTION (function, module) {
        changed |= renumber(module, function->def);
        changed |= renumber_list(module, &function->signature);
        FOR_EACH_BLOCK (block, function) {
            changed |= renumber(module, block->label);
            changed |= renumber_list(module, block);
        }
    }
    changed |= renumber_list(module, &module->sections[SECTION_TRAILER]);
    return changed || module->next_id != old_bound;
}

// A non-semantic instruction may name a block, but only branches, merges and phis can follow one
// through edits.
static void forget_named_blocks(Module *module) {
    FOR_EACH_INST (import, &module->sections[SECTION_IMPORTS]) {
        if (import->ext_set != EXT_SET_NON_SEMANTIC)
            continue;
        InstVector users = inst_users(module->scratch, import);
        FOR_EACH (Inst, user, &users)
            FOR_EACH_ID_OPERAND (use, user)
                if (use->def->op == SpvOpLabel)
                    use_set(use, constant_undef(module, type_u32(module)));
    }
}

void module_begin_editing(Module *module) {
    if (module->edited)
        return;
    module->edited = true;
    Block *trailer = &module->sections[SECTION_TRAILER];
    Inst *first_in_trailer = trailer->first;
    FOR_EACH_FUNCTION (function, module) {
        if (function->preamble)
            FOR_EACH_INST (inst, function->preamble)
                inst_move(trailer, first_in_trailer, inst);
        function->preamble = NULL;
    }
    FOR_EACH_ENTRY_POINT (entry, module)
        module->has_shared_outputs |= stage_shares_outputs(entry_point_model(entry));
    forget_named_blocks(module);
    if (module->has_decoration_groups)
        flatten_decoration_groups(module);
    // Memory runs out long before the ids that this leaves do.
    if (module->next_id > UINT32_MAX / 2)
        module_compact_ids(module);
}

void module_order_blocks(Module *module) {
    FOR_EACH_FUNCTION (function, module)
        function_order_blocks(function);
}

static bool is_negative(const Inst *inst) {
    uint64_t bits;
    return inst->op == SpvOpConstant && inst->type->op == SpvOpTypeInt &&
           constant_bits(inst, &bits) && int_from_bits(bits, type_width(inst->type)) < 0;
}

// Propagating constants can make an index negative, on a path that never runs, and validators
// refuse that in a logical chain. It was out of range, and so is the largest positive one.
static void replace_negative_indices(Module *module) {
    if (module_has_addresses(module))
        return;
    FOR_EACH_GLOBAL (constant, module) {
        if (!is_negative(constant))
            continue;
        FOR_EACH_USE (use, constant) {
            if (!is_access_chain(use->user) ||
                pointer_storage_class(use->user) == SpvStorageClassPhysicalStorageBuffer)
                continue;
            uint64_t largest = width_mask(type_width(constant->type)) >> 1;
            use_set(use, constant_scalar(module, constant->type, largest));
        }
    }
}

void module_settle(Module *module) {
    if (!module->edited)
        return;
    ArenaMark mark = arena_mark(module->scratch);
    module_order_blocks(module);
    module_prune_interfaces(module);
    replace_negative_indices(module);
    if (module->has_debug_info)
        debug_info_settle(module);
    module_order_globals(module);
    arena_release(module->scratch, mark);
}
