// Moves what is the same on every trip to the preheader of the outermost loop that allows it.
// What might not have run is moved only if it is harmless. Needs structured control flow.

#include "ir/analysis/alias.h"
#include "ir/analysis/trip_count.h"
#include "ir/edit/loops.h"
#include "passes/optimize/bodies.h"

// What each loop may write is the scratch of its header's label.
static Regions *writes_of(const Block *header) {
    return header->label->scratch;
}

static void survey_writes(Aliasing *aliasing, const Cfg *cfg, Module *module) {
    uint32_t mark = module_new_mark(module);
    for (uint32_t at = 0; at < cfg->count; at++)
        if (block_is_loop_header(cfg->blocks[at]))
            inst_mark(cfg->blocks[at]->label, mark, NEW(module->scratch, Regions));
    for (uint32_t at = cfg->count; at-- > 0;) {
        Block *block = cfg->blocks[at];
        const Block *loop = innermost_loop(block);
        if (!loop)
            continue;
        FOR_EACH_INST (inst, block)
            *writes_of(loop) |= regions_written(aliasing, inst);
        if (block == loop && block->loop)
            *writes_of(block->loop) |= *writes_of(block);
    }
}

static bool has_invariant_operands(const Inst *inst, const Block *loop) {
    FOR_EACH_ID_OPERAND (use, inst)
        if (use->def->block->label && construct_contains(loop, use->def->block))
            return false;
    return true;
}

// Whether the loop cannot be entered without running the block, calls aside.
static bool always_runs(const Block *block, const Block *loop) {
    return block == loop ||
           (loop->last->op == SpvOpBranch && block == operand_block(loop->last, 0));
}

static bool can_load_early(const Inst *load, const Block *place, const Block *loop) {
    const Inst *pointer = access_pointer(load);
    if (pointer->op != SpvOpVariable &&
        !(is_access_chain(pointer) && inst_is_speculatable(pointer)))
        return false;
    const Inst *root = pointer_root(pointer);
    switch (pointer_storage_class(root)) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate:
    case SpvStorageClassPushConstant: return true;
    case SpvStorageClassInput: return !has_decoration(root, SpvDecorationBuiltIn);
    case SpvStorageClassUniform: {
        // A descriptor that only some paths read need not be bound.
        const Block *latch = loop_latch(loop);
        return !type_is_array(variable_store_type(root)) && latch && block_dominates(place, latch);
    }
    default: return false;
    }
}

static bool load_is_invariant(Aliasing *aliasing, const Inst *load, const Block *loop) {
    const Inst *pointer = access_pointer(load);
    return !access_is_volatile(load) && !type_contains(load->type, CONTAINS_HANDLE) &&
           (pointer_is_read_only(pointer) ||
            (pointer_is_private(pointer) &&
             !(pointer_regions(aliasing, pointer) & *writes_of(loop))));
}

// `place` is where the instruction would be by now. After something that may end the invocation,
// no block is certain to go on.
static bool can_hoist(Aliasing *aliasing, const Inst *inst, const Block *place, const Block *loop,
                      bool may_have_ended) {
    if (!has_invariant_operands(inst, loop))
        return false;
    bool is_certain = !may_have_ended && always_runs(place, loop);
    if (inst->op == SpvOpLoad)
        return load_is_invariant(aliasing, inst, loop) &&
               (is_certain || can_load_early(inst, place, loop));
    return inst_is_pure(inst) && inst->op != SpvOpPhi &&
           !type_contains(inst->type, CONTAINS_COOPERATIVE) &&
           (inst_is_speculatable(inst) || is_certain);
}

static bool hoist_from(Aliasing *aliasing, Block *block) {
    Block *innermost = innermost_loop(block);
    bool may_have_ended = block_has(block, TRAIT_OBSERVABLE) ||
                          (always_runs(block, innermost) && block_has(innermost, TRAIT_OBSERVABLE));
    bool changed = false;
    FOR_EACH_INST (inst, block) {
        Block *place = block;
        for (Block *loop = innermost;
             loop && can_hoist(aliasing, inst, place, loop, may_have_ended || loop != innermost);
             loop = loop->loop)
            place = loop->dominator;
        if (place != block) {
            inst_move(place, place->last, inst);
            changed = true;
        }
    }
    return changed;
}

static bool hoist_in(Function *function, const PassOptions *options) {
    (void)options;
    if (!function_cfg(function)->has_loops)
        return false;
    bool changed = function_add_preheaders(function);
    const Cfg *cfg = function_cfg(function);
    Aliasing aliasing = {inst_map_create(function->module), 0};
    survey_writes(&aliasing, cfg, function->module);
    for (uint32_t at = 0; at < cfg->count; at++)
        if (cfg->blocks[at]->reachable && innermost_loop(cfg->blocks[at]))
            changed |= hoist_from(&aliasing, cfg->blocks[at]);
    return changed;
}

bool loop_invariant_code_motion(Module *module, const PassOptions *options) {
    return module_is_structured(module) && run_on_bodies(module, hoist_in, options);
}
