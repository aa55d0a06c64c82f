// Places a possible phi at each block of the iterated dominance frontier of the writes, and makes
// real only those that a read reaches. The definition that reaches a block is the nearest one
// above it in the dominator tree, which a binary search finds.

#include "ir/edit/ssa.h"

#include "ir/analysis/cfg.h"
#include "ir/core/annotations.h"
#include "ir/core/constants.h"

#include <stdlib.h>

struct SsaDef {
    Block *block;
    Inst *written; // the value at the block's end, if the block writes
    Inst *phi;
    bool is_join;
    SsaDef *next; // first the write before; once sorted, the nearest definition that dominates it
};

struct SsaRead {
    Inst *stand_in;
    SsaRead *next;
};

typedef struct Frontier {
    Block *block;
    struct Frontier *next;
} Frontier;

struct SsaBlock {
    Frontier *frontier;
    SsaDef *def;
    uint32_t stamp; // of the variable that `def` is for
};

Inst *ssa_read(SsaVariable *variable, Builder *at, Inst *load) {
    if (variable->block == at->block)
        return inst_resolve(variable->current);
    SsaRead *read = NEW(at->module->scratch, SsaRead);
    read->stand_in = load ? load : build_ids(at, SpvOpUndef, variable->type, NULL, 0);
    *(variable->last_read ? &variable->last_read->next : &variable->first_read) = read;
    variable->last_read = read;
    variable->block = at->block;
    return variable->current = read->stand_in;
}

void ssa_write(SsaVariable *variable, Block *block, Inst *value) {
    if (!variable->writes || variable->writes->block != block) {
        SsaDef *def = NEW(block->module->scratch, SsaDef);
        def->block = block;
        def->next = variable->writes;
        variable->writes = def;
        variable->write_count++;
    }
    variable->block = block;
    variable->current = variable->writes->written = value;
}

static void find_frontiers(SsaBuilder *builder) {
    Arena *scratch = builder->function->module->scratch;
    const Cfg *cfg = function_cfg(builder->function);
    builder->blocks = NEW_ARRAY(scratch, SsaBlock, cfg->count);
    for (uint32_t i = 0; i < cfg->count; i++) {
        Block *join = cfg->blocks[i];
        for (uint32_t p = 0; p < join->predecessor_count; p++) {
            for (Block *block = join->predecessors[p];
                 block && block->reachable && block != join->dominator; block = block->dominator) {
                Frontier **list = &builder->blocks[block->order].frontier;
                if (*list && (*list)->block == join)
                    break;
                Frontier entry = {join, *list};
                *list = arena_copy(scratch, &entry, sizeof entry);
            }
        }
    }
}

// The block of the first write, if every read is strictly below it. No phi outside then matters.
static const Block *covering_write(const SsaVariable *variable) {
    const SsaDef *first = variable->writes;
    while (first->next)
        first = first->next;
    for (const SsaRead *read = variable->first_read; read; read = read->next)
        if (read->stand_in->block == first->block ||
            !block_dominates(first->block, read->stand_in->block))
            return NULL;
    return first->block;
}

static void add_def(SsaBuilder *builder, SsaDef *def) {
    builder->blocks[def->block->order].def = def;
    builder->blocks[def->block->order].stamp = builder->stamp;
    PUSH(def->block->module->scratch, &builder->defs, def);
}

static SsaDef *def_in(const SsaBuilder *builder, const Block *block) {
    const SsaBlock *state = &builder->blocks[block->order];
    return state->stamp == builder->stamp ? state->def : NULL;
}

static void place_joins(SsaBuilder *builder, const Block *cover) {
    FOR_EACH (SsaDef, def, &builder->defs) {
        for (Frontier *each = builder->blocks[def->block->order].frontier; each;
             each = each->next) {
            if (cover && (each->block == cover || !block_dominates(cover, each->block)))
                continue;
            SsaDef *join = def_in(builder, each->block);
            if (!join) {
                join = NEW(each->block->module->scratch, SsaDef);
                join->block = each->block;
                add_def(builder, join);
            }
            join->is_join = true;
        }
    }
}

static int compare_defs(const void *a, const void *b) {
    uint32_t first = (*(SsaDef *const *)a)->block->dominance_first;
    uint32_t second = (*(SsaDef *const *)b)->block->dominance_first;
    return (first > second) - (first < second);
}

static SsaDef *dominating_def(SsaDef *def, const Block *block) {
    while (def && !block_dominates(def->block, block))
        def = def->next;
    return def;
}

static void sort_defs(SsaBuilder *builder) {
    SsaDef **defs = builder->defs.items;
    stable_sort(defs, builder->defs.count, sizeof(SsaDef *), compare_defs);
    for (uint32_t i = 0; i < builder->defs.count; i++)
        defs[i]->next = i ? dominating_def(defs[i - 1], defs[i]->block) : NULL;
}

static SsaDef *nearest_def(const SsaBuilder *builder, const Block *block) {
    uint32_t low = 0;
    uint32_t high = builder->defs.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (builder->defs.items[middle]->block->dominance_first <= block->dominance_first)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? dominating_def(builder->defs.items[low - 1], block) : NULL;
}

static Inst *phi_of(SsaBuilder *builder, const SsaVariable *variable, SsaDef *join) {
    if (!join->phi) {
        join->phi = phi_create(join->block, variable->type, join->block->predecessor_count);
        decorate_with_bits(join->phi, variable->phi_decorations);
        PUSH(join->block->module->scratch, &builder->phis, join->phi);
    }
    return join->phi;
}

static Inst *value_at_end(SsaBuilder *builder, const SsaVariable *variable, const Block *block) {
    SsaDef *def = block ? nearest_def(builder, block) : NULL;
    if (!def)
        return constant_undef(builder->function->module, variable->type);
    return def->written ? inst_resolve(def->written) : phi_of(builder, variable, def);
}

static Inst *value_at_start(SsaBuilder *builder, const SsaVariable *variable, const Block *block) {
    SsaDef *def = def_in(builder, block);
    return def && def->is_join ? phi_of(builder, variable, def)
                               : value_at_end(builder, variable, block->dominator);
}

static void replace_read(const SsaRead *read, Inst *value) {
    pass_on_non_uniform(read->stand_in, value);
    inst_replace(read->stand_in, value);
}

void ssa_resolve(SsaBuilder *builder, SsaVariable *variable) {
    builder->phis.count = 0;
    if (!variable->first_read)
        return;
    const Block *cover = variable->writes ? covering_write(variable) : NULL;
    if (!variable->writes || (cover && variable->write_count == 1)) {
        for (const SsaRead *read = variable->first_read; read; read = read->next)
            replace_read(read, cover ? inst_resolve(variable->writes->written)
                                     : constant_undef(builder->function->module, variable->type));
        return;
    }

    if (!builder->blocks)
        find_frontiers(builder);
    builder->stamp++;
    builder->defs.count = 0;
    for (SsaDef *def = variable->writes; def; def = def->next)
        add_def(builder, def);
    place_joins(builder, cover);
    sort_defs(builder);

    for (const SsaRead *read = variable->first_read; read; read = read->next)
        replace_read(read, value_at_start(builder, variable, read->stand_in->block));
    FOR_EACH (Inst, phi, &builder->phis) {
        for (uint32_t p = 0; p < phi->block->predecessor_count; p++) {
            Block *from = phi->block->predecessors[p];
            phi_add(phi, from->reachable ? value_at_end(builder, variable, from) : phi, from);
        }
    }
}
