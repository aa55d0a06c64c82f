#include "ir/analysis/trip_count.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/effects.h"
#include "ir/core/annotations.h"
#include "ir/eval/fold.h"

enum { MAX_SLICE = 32, MAX_TESTS = 8 };

// The instructions that an exit's condition depends on. Each has its value as its scratch.
typedef struct Slice {
    Block *header, *latch;
    uint32_t mark;
    uint32_t count; // of values given out
    Numeric values[MAX_SLICE];
    Inst *phis[MAX_SLICE], *steps[MAX_SLICE]; // steps are in an order of evaluation
    uint32_t phi_count, step_count;
    bool default_floats;
} Slice;

Block *loop_latch(const Block *header) {
    if (header->predecessor_count != 2)
        return NULL;
    Block *latch = header->predecessors[1];
    return latch->reachable && block_dominates(header, latch) ? latch : NULL;
}

static bool can_evaluate(const Inst *inst) {
    return inst_is_pure(inst) && inst->op != SpvOpPhi && !(inst->decorated & DECORATED_OTHER) &&
           (inst->op != SpvOpExtInst || glsl_op(inst) != GLSLstd450Bad) &&
           inst->operand_count - first_argument(inst) <= MAX_EVAL_OPERANDS;
}

// Recursion is bounded by MAX_SLICE.
static bool add_to_slice(Slice *slice, Inst *inst) {
    if (!inst)
        return false;
    if (inst_is_marked(inst, slice->mark))
        return true;
    if (slice->count == MAX_SLICE)
        return false;
    Numeric *value = &slice->values[slice->count++];
    inst_mark(inst, slice->mark, value);
    if (inst_is_global(inst))
        return numeric_from_constant(inst, value);
    if (inst->op == SpvOpPhi && inst->block == slice->header) {
        slice->phis[slice->phi_count++] = inst;
        return numeric_from_constant(phi_value_from(inst, slice->header->predecessors[0]), value);
    }
    if (!can_evaluate(inst))
        return false;
    for (uint32_t i = first_argument(inst); i < inst->operand_count; i++)
        if (!add_to_slice(slice, operand(inst, i)))
            return false;
    slice->steps[slice->step_count++] = inst;
    return true;
}

static bool run_steps(const Slice *slice) {
    for (uint32_t s = 0; s < slice->step_count; s++) {
        const Inst *step = slice->steps[s];
        Numeric operands[MAX_EVAL_OPERANDS];
        for (uint32_t i = first_argument(step); i < step->operand_count; i++)
            operands[i - first_argument(step)] = *(Numeric *)operand(step, i)->scratch;
        if (!fold_inst(step, operands, slice->default_floats, step->scratch))
            return false;
    }
    return true;
}

static void advance_phis(const Slice *slice) {
    Numeric next[MAX_SLICE];
    for (uint32_t i = 0; i < slice->phi_count; i++)
        next[i] = *(Numeric *)phi_value_from(slice->phis[i], slice->latch)->scratch;
    for (uint32_t i = 0; i < slice->phi_count; i++)
        *(Numeric *)slice->phis[i]->scratch = next[i];
}

static bool count_trips(Block *header, Block *test, uint32_t max_trips, TripCount *count) {
    Slice slice;
    slice.header = header;
    slice.default_floats = module_has_default_floats(header->module);
    slice.latch = loop_latch(header);
    slice.mark = module_new_mark(header->module);
    slice.count = slice.phi_count = slice.step_count = 0;
    Inst *condition = operand(test->last, BRANCH_CONDITION);
    if (!add_to_slice(&slice, condition))
        return false;
    for (uint32_t i = 0; i < slice.phi_count; i++)
        if (!add_to_slice(&slice, phi_value_from(slice.phis[i], slice.latch)))
            return false;

    bool leaves_if = operand_block(test->last, BRANCH_IF_TRUE) == block_merge_target(header);
    for (uint32_t trips = 1; trips <= max_trips && run_steps(&slice); trips++) {
        if (((Numeric *)condition->scratch)->lanes[0] == leaves_if) {
            *count = (TripCount){test, trips, slice.phi_count + slice.step_count};
            return true;
        }
        if (!slice.phi_count)
            return false;
        advance_phis(&slice);
    }
    return false;
}

static bool is_exit_test(const Block *header, const Block *block) {
    const Inst *branch = block->last;
    const Block *merge = block_merge_target(header);
    return branch->op == SpvOpBranchConditional &&
           (block == header || (block->construct == header && !block->merge)) &&
           (operand_block(branch, BRANCH_IF_TRUE) == merge) !=
               (operand_block(branch, BRANCH_IF_FALSE) == merge);
}

bool loop_trip_count(Block *header, uint32_t max_trips, TripCount *count) {
    const Block *latch = loop_latch(header);
    const Block *merge = block_merge_target(header);
    uint32_t tests = 0;
    for (uint32_t i = 0; latch && i < merge->predecessor_count && tests < MAX_TESTS; i++) {
        Block *test = merge->predecessors[i];
        if (!is_exit_test(header, test) || !block_dominates(test, latch))
            continue;
        tests++;
        if (count_trips(header, test, max_trips, count))
            return true;
    }
    return false;
}
