// Removes the hints on branches and loops that HLSL's compilers could not obey. They take a hint
// for an order, and fail where they cannot flatten, unroll, branch or loop.

#include "ir/analysis/trip_count.h"
#include "passes/tidy/passes.h"

enum { MAX_UNROLLED_TRIPS = 256 };

enum {
    FORBIDS_FLATTENING = 1 << 0, // an effect that others can see
    FORBIDS_BRANCHING = 1 << 1,  // a derivative; or a switch, on which FXC then fails at times
};

static unsigned summarize(const Inst *inst) {
    if (inst->op == SpvOpFunctionCall)
        return FORBIDS_FLATTENING | FORBIDS_BRANCHING;
    if (inst_has(inst, TRAIT_DERIVATIVE) || inst->op == SpvOpSwitch)
        return FORBIDS_BRANCHING;
    if (inst->op == SpvOpStore) {
        SpvStorageClass class = pointer_storage_class(access_pointer(inst));
        bool is_own = class == SpvStorageClassFunction || class == SpvStorageClassPrivate ||
                      class == SpvStorageClassOutput;
        return is_own ? 0 : FORBIDS_FLATTENING;
    }
    bool has_effect = inst_has(inst, TRAIT_WRITES | TRAIT_OBSERVABLE | TRAIT_CLOBBERS);
    return has_effect && !inst_has(inst, TRAIT_TERMINATOR) ? FORBIDS_FLATTENING : 0;
}

// FXC counts the trips only of a `for`, and SPIRV-Cross writes one only if a loop starts with its
// test. Even then, a break or a continue can defeat it.
static bool is_counted(Block *header) {
    TripCount count;
    if (!loop_trip_count(header, MAX_UNROLLED_TRIPS, &count) ||
        !block_branches_to(count.test, block_merge_target(header)) ||
        loop_latch(header)->last->op != SpvOpBranch ||
        block_merge_target(header)->predecessor_count > 1 ||
        block_continue_target(header)->predecessor_count > 1)
        return false;
    uint32_t size = 0;
    for (const Block *block = header;; block = operand_block(block->last, 0)) {
        for (const Inst *inst = block_body(block); inst != block->last; inst = inst->next)
            size++;
        if (block == count.test || block->last->op != SpvOpBranch)
            return block == count.test && size == 1;
    }
}

// Then its own hint says nothing more, and FXC may find it given twice.
static bool is_in_flattened_if(const Block *header) {
    const Block *outer = header->construct;
    return outer && !block_is_loop_header(outer) &&
           (literal(outer->merge, SELECTION_CONTROL) & SpvSelectionControlFlattenMask);
}

static uint32_t unsafe_hints(Block *header, unsigned holds) {
    if (!block_is_loop_header(header))
        return (holds & FORBIDS_FLATTENING || is_in_flattened_if(header)
                    ? SpvSelectionControlFlattenMask
                    : 0) |
               (holds & FORBIDS_BRANCHING ? SpvSelectionControlDontFlattenMask : 0);
    bool is_uncounted =
        (literal(header->merge, LOOP_CONTROL) & SpvLoopControlUnrollMask) && !is_counted(header);
    return (is_uncounted ? SpvLoopControlUnrollMask : 0) |
           (holds & FORBIDS_BRANCHING ? SpvLoopControlDontUnrollMask : 0);
}

static bool drop_from(Block *header, unsigned holds) {
    uint32_t index = block_is_loop_header(header) ? LOOP_CONTROL : SELECTION_CONTROL;
    uint32_t hints = literal(header->merge, index);
    uint32_t kept = hints & ~unsafe_hints(header, holds);
    inst_set_literal(header->merge, index, kept);
    return kept != hints;
}

static bool drop_in(Function *function) {
    const Cfg *cfg = function_cfg(function);
    uint8_t *inside = NEW_ARRAY(function->module->scratch, uint8_t, cfg->count); // by header
    bool changed = false;
    for (uint32_t at = cfg->count; at-- > 0;) {
        Block *block = cfg->blocks[at];
        unsigned own = 0;
        FOR_EACH_INST (inst, block)
            own |= summarize(inst);
        if (block->merge && block->reachable)
            changed |= drop_from(block, inside[at] | (block_is_loop_header(block) ? own : 0));
        if (block->construct)
            inside[block->construct->order] |= inside[at] | own;
    }
    return changed;
}

bool drop_unsafe_hints(Module *module) {
    bool changed = false;
    FOR_EACH_FUNCTION (function, module)
        changed |= function->first && drop_in(function);
    return changed;
}
