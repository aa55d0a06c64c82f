// Gives buffers the form of HLSL's ByteAddressBuffer and cbuffer.
//
// Leaves each storage buffer an array of 32-bit words and each uniform buffer an array of four-word
// vectors, over the same bytes, with every access at a computed offset. A buffer that cannot be
// lowered is left whole, with a warning.

#include "ir/edit/clone.h"
#include "passes/lower/passes.h"
#include "passes/shared/word_buffers.h"

// Halves that are for storage only can be made from words only by way of floats, which may change a
// NaN or flush a subnormal. A copy between marked buffers must not, so it moves integers instead.
static void copy_halves_as_integers(Module *module, const Inst *buffer, uint32_t mark) {
    UseVector uses = variable_accesses(buffer);
    FOR_EACH (Operand, use, &uses) {
        Inst *load = use->user;
        if (load->op != SpvOpLoad || !type_is_float(load->type) ||
            !type_is_storage_only(load->type))
            continue;
        FOR_EACH_USE (copy, load) {
            if (copy->user->op != SpvOpStore ||
                !inst_is_marked(pointer_root(access_pointer(copy->user)), mark))
                continue;
            Inst *bits = inst_clone(module, load);
            bits->type =
                type_vector(module, type_int(module, 16, false), type_lane_count(load->type));
            inst_insert(load->block, load, bits);
            use_set(copy, bits);
            if (!load->uses)
                inst_remove(load);
        }
    }
}

static bool can_lower(BufferLowerer *lowerer, const Inst *buffer) {
    const Inst *where = NULL;
    const char *obstacle = buffer_obstacle(lowerer, buffer, &where);
    if (obstacle)
        module_warn(lowerer->module, where, "buffer %s is left whole, as %s",
                    inst_describe(lowerer->module, buffer), obstacle);
    return !obstacle;
}

bool decompose_memory_access(Module *module) {
    InstVector buffers = {0};
    FOR_EACH_GLOBAL (global, module)
        if (buffer_block_type(global))
            PUSH(module->scratch, &buffers, global);
    bool changed = expose_accesses(module, &buffers);

    BufferLowerer lowerer = buffer_lowerer_create(module);
    InstVector chosen = {0};
    uint32_t mark = module_new_mark(module);
    FOR_EACH (Inst, buffer, &buffers) {
        if (!buffer_is_words(&lowerer, buffer) && can_lower(&lowerer, buffer)) {
            inst_mark(buffer, mark, NULL);
            PUSH(module->scratch, &chosen, buffer);
        }
    }
    FOR_EACH (Inst, buffer, &chosen)
        copy_halves_as_integers(module, buffer, mark);
    FOR_EACH (Inst, buffer, &chosen)
        buffer_lower_to_words(&lowerer, buffer);
    return changed || chosen.count;
}
