#include "passes/optimize/simplify/memory.h"

#include "ir/analysis/cfg.h"
#include "ir/core/features.h"
#include "passes/optimize/simplify/hoisting.h"

// How many writes a lookup examines one by one.
enum { MAX_WRITES_EXAMINED = 32 };

typedef struct Known {
    Inst *value;
    const Block *block;
    Regions regions;
    uint32_t time;
} Known;

static void log_write(KnownMemory *memory, Regions regions, const Inst *pointer) {
    if (!regions)
        return;
    PUSH(memory->function->module->scratch, &memory->writes, (Write){regions, pointer});
    for (; regions; regions &= regions - 1)
        memory->last_write[lowest_set_bit(regions)] = memory->writes.count;
}

void memory_note_write(KnownMemory *memory, const Inst *inst) {
    log_write(memory, regions_written(&memory->aliasing, inst),
              inst->op == SpvOpStore ? access_pointer(inst) : NULL);
}

// The entry block heads no loop, so its place holds the writes of the whole function.
static void sum_loop_writes(KnownMemory *memory) {
    const Cfg *cfg = memory->function->cfg;
    memory->loop_writes = NEW_ARRAY(memory->function->module->scratch, Regions, cfg->count);
    for (uint32_t i = cfg->count; i-- > 1;) {
        const Block *block = cfg->blocks[i];
        FOR_EACH_INST (inst, block)
            if (inst_has(inst, TRAIT_WRITES))
                memory->loop_writes[i] |= regions_written(&memory->aliasing, inst);
        memory->loop_writes[block->loop ? block->loop->order : 0] |= memory->loop_writes[i];
    }
}

void memory_enter_block(KnownMemory *memory, const Block *block) {
    bool is_reentered = false;
    for (uint32_t i = 0; i < block->predecessor_count; i++)
        is_reentered |= block->predecessors[i]->reachable &&
                        block->predecessors[i]->dominance_first >= block->dominance_first;
    if (!is_reentered)
        return;
    if (!memory->loop_writes)
        sum_loop_writes(memory);
    bool is_bounded = block_is_loop_header(block) && module_is_structured(block->module);
    log_write(memory, memory->loop_writes[is_bounded ? block->order : 0], NULL);
}

static bool was_overwritten(const KnownMemory *memory, const Known *known, const Inst *pointer) {
    uint32_t end = 0;
    for (Regions regions = known->regions; regions; regions &= regions - 1) {
        uint32_t last = memory->last_write[lowest_set_bit(regions)];
        end = last > end ? last : end;
    }
    if (end > known->time + MAX_WRITES_EXAMINED)
        return true;
    for (uint32_t i = known->time; i < end; i++) {
        const Write *write = &memory->writes.items[i];
        if ((write->regions & known->regions) &&
            (!write->pointer || pointers_may_overlap(write->pointer, pointer)))
            return true;
    }
    return false;
}

Inst *memory_known_value(const KnownMemory *memory, const Inst *pointer, const Block *block) {
    const Known *known = inst_scratch(pointer, memory->mark);
    if (!known || !block_dominates(known->block, block) || was_overwritten(memory, known, pointer))
        return NULL;
    // Drivers want a handle loaded in the block that uses it.
    if (known->block != block && type_contains(known->value->type, CONTAINS_HANDLE))
        return NULL;
    return known->value;
}

void memory_hoist_load(KnownMemory *memory, const Inst *pointer, const Block *block) {
    Known *known = inst_scratch(pointer, memory->mark);
    if (known && !known->regions && known->value->op == SpvOpLoad &&
        !inst_is_removed(known->value) && !block_dominates(known->block, block) &&
        hoist_above(known->value, block))
        known->block = known->value->block;
}

void memory_remember(KnownMemory *memory, Inst *pointer, Inst *value, const Block *block) {
    Known *known = inst_scratch(pointer, memory->mark);
    if (!known) {
        known = NEW(block->module->scratch, Known);
        known->regions = pointer_regions(&memory->aliasing, pointer);
        inst_mark(pointer, memory->mark, known);
    }
    known->value = value;
    known->block = block;
    known->time = memory->writes.count;
}
