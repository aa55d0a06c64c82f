// Derives each id from a hash of what it names, so that alike modules have alike bytes and compress
// well together. The ids that the module came with have no bearing on the result.
#include "ir/edit/settle.h"
#include "passes/tidy/passes.h"

enum { SMALLEST_RANGE = 1 << 14, NEIGHBOURS = 2 };

typedef struct Naming {
    Inst *inst;
    uint32_t hash;
} Naming;

typedef struct Canonicalizer {
    Module *module;
    uint32_t *hashes; // by Inst.index; 0 until known
    VECTOR(Naming) namings;
} Canonicalizer;

static uint32_t combine(uint32_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9E3779B1U;
    return hash ^ hash >> 15;
}

static uint32_t hash_annotations(const Inst *inst) {
    uint32_t sum = 0;
    FOR_EACH_ANNOTATION (annotation, inst) {
        uint32_t hash = combine(annotation->kind, annotation->member);
        for (uint32_t i = 0; i < annotation->word_count && !annotation->ids; i++)
            hash = combine(hash, annotation->words[i]);
        sum += hash;
    }
    return sum;
}

static uint32_t hash_contents(const Canonicalizer *state, const Inst *inst) {
    uint32_t hash = combine(inst->op, hash_annotations(inst));
    if (inst->type)
        hash = combine(hash, state->hashes[inst->type->index]);
    for (uint32_t i = 0; i < inst->operand_count; i++) {
        const Inst *def = operand(inst, i);
        hash = combine(hash, def ? state->hashes[def->index] : literal(inst, i));
    }
    return hash;
}

static void name(Canonicalizer *state, Inst *inst, uint32_t surroundings) {
    if (!inst_has(inst, TRAIT_HAS_RESULT))
        return;
    // Within a function the opcodes alone count, as other modules repeat those most often.
    uint32_t hash = combine(surroundings, inst_is_global(inst) || inst->op == SpvOpFunction
                                              ? hash_contents(state, inst)
                                              : inst->op);
    state->hashes[inst->index] = hash;
    PUSH(state->module->scratch, &state->namings, (Naming){inst, hash});
}

static uint32_t hash_neighbours(const Inst *inst, uint32_t hash) {
    const Inst *before = inst->prev;
    const Inst *after = inst->next;
    for (uint32_t i = 0; i < NEIGHBOURS; i++) {
        hash = combine(combine(hash, before ? before->op : 0), after ? after->op : 0);
        before = before ? before->prev : NULL;
        after = after ? after->next : NULL;
    }
    return hash;
}

static void name_function(Canonicalizer *state, Function *function) {
    name(state, function->def, 0);
    uint32_t own = state->hashes[function->def->index];
    FOR_EACH_PARAMETER (parameter, function)
        name(state, parameter, own);
    FOR_EACH_BLOCK (block, function) {
        name(state, block->label, hash_neighbours(block->first, own));
        FOR_EACH_INST (inst, block)
            name(state, inst, hash_neighbours(inst, own));
    }
}

static void assign_ids(Canonicalizer *state) {
    Module *module = state->module;
    uint32_t range = SMALLEST_RANGE;
    while (range < 2 * module->next_id)
        range *= 2;
    // Debug lines and notes are not named here, and keep their ids.
    bool *taken = NEW_ARRAY(module->scratch, bool, range);
    memset(taken, true, module->next_id);
    for (uint32_t i = 0; i < state->namings.count; i++)
        if (state->namings.items[i].inst->id && state->namings.items[i].inst->id < module->next_id)
            taken[state->namings.items[i].inst->id] = false;

    // Counting the attempts per slot keeps a run of equal hashes linear.
    uint32_t *attempts = NEW_ARRAY(module->scratch, uint32_t, range);
    for (uint32_t i = 0; i < state->namings.count; i++) {
        Naming naming = state->namings.items[i];
        uint32_t id = naming.hash % range;
        while (taken[id])
            id = combine(naming.hash, ++attempts[naming.hash % range]) % range;
        taken[id] = true;
        naming.inst->id = id;
        if (id >= module->next_id)
            module->next_id = id + 1;
    }
}

bool canonicalize_ids(Module *module) {
    module_compact_ids(module);
    Canonicalizer state = {.module = module,
                           .hashes = NEW_ARRAY(module->scratch, uint32_t, module->inst_count)};
    for (Section section = 0; section < SECTION_COUNT; section++)
        FOR_EACH_INST (inst, &module->sections[section])
            name(&state, inst, 0);
    FOR_EACH_FUNCTION (function, module)
        name_function(&state, function);
    assign_ids(&state);
    return true;
}
