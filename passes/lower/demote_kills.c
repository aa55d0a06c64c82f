// WGSL takes all that follows `if (c) kill` for divergent, but not what follows a demotion. So
// where a derivative is left in divergent flow, such kills become demotions.
//
// A helper then runs code that a killed invocation would not have. Its stores have no effect, but
// it might spin in a loop or join a subgroup operation, so the module must have neither risk.

#include "ir/analysis/trip_count.h"
#include "ir/analysis/uniformity.h"
#include "ir/edit/cfg_edit.h"
#include "passes/lower/passes.h"

enum { MAX_TRIPS = 1024 };

static bool suits_helpers(Function *function) {
    const Cfg *cfg = function_cfg(function);
    for (uint32_t at = 0; at < cfg->count; at++) {
        TripCount count;
        if (block_is_loop_header(cfg->blocks[at]) &&
            !loop_trip_count(cfg->blocks[at], MAX_TRIPS, &count))
            return false;
        FOR_EACH_INST (inst, cfg->blocks[at])
            if (inst_has(inst, TRAIT_CONVERGENT) && !inst_has(inst, TRAIT_DERIVATIVE) &&
                inst->op != SpvOpFunctionCall)
                return false;
    }
    return true;
}

// The header of an `if` with no `else` whose one block kills, or NULL.
static Block *guard_of_kill(const Block *block) {
    if (block->last->op != SpvOpKill && block->last->op != SpvOpTerminateInvocation)
        return NULL;
    Block *header = block_plain_predecessor(block);
    return header && header->merge && !block_is_loop_header(header) &&
                   header->last->op == SpvOpBranchConditional &&
                   block_branches_to(header, block_merge_target(header))
               ? header
               : NULL;
}

static void demote_instead(Block *block, Block *header) {
    Block *merge = block_merge_target(header);
    block_remove_terminator(block);
    Builder builder = builder_at_end(block);
    build_demote(&builder);
    build_branch(&builder, merge);
    FOR_EACH_PHI (phi, merge)
        phi_add(phi, phi_value_from(phi, header), block);
}

bool demote_kills(Module *module) {
    if (!has_divergent_derivative(module))
        return false;
    BlockVector kills = {0}, headers = {0};
    FOR_EACH_FUNCTION (function, module) {
        if (function->first && !suits_helpers(function))
            return false;
        FOR_EACH_BLOCK (block, function) {
            if (block->reachable && guard_of_kill(block)) {
                PUSH(module->scratch, &kills, block);
                PUSH(module->scratch, &headers, guard_of_kill(block));
            }
        }
    }
    for (uint32_t at = 0; at < kills.count; at++)
        demote_instead(kills.items[at], headers.items[at]);
    return kills.count != 0;
}
