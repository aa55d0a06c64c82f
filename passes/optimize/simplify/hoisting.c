#include "passes/optimize/simplify/hoisting.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/effects.h"
#include "ir/core/features.h"
#include "passes/shared/rewrites.h"

// Up the dominator tree. The further a value moves, the more paths compute it in vain.
enum { MAX_STEPS = 4 };

bool hoist_above(Inst *earlier, const Block *later) {
    Module *module = later->module;
    if (!(inst_is_speculatable(earlier) || is_speculatable_load(earlier)) ||
        !module_is_structured(module))
        return false;
    Block *common = earlier->block;
    for (int step = 0; step < MAX_STEPS && !block_dominates(common, later); step++)
        common = common->dominator;
    const Block *loop = innermost_loop(common);
    // A loop that only precedes one of them would compute it on every trip.
    if (!block_dominates(common, later) ||
        (loop && (!construct_contains(loop, later) || !construct_contains(loop, earlier->block))))
        return false;
    FOR_EACH_ID_OPERAND (use, earlier)
        if (!inst_is_global(use->def) && !block_dominates(use->def->block, common))
            return false;
    if (!may_rewrite(module, "hoist a value that two branches compute", earlier))
        return false;
    inst_move(common, common->last, earlier);
    return true;
}
