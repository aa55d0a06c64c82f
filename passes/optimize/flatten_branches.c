// Moves what both arms of an `if` compute to before it. Then, if the arms are short and harmless to
// run, or differ only in what they store, runs both and selects.

#include "ir/analysis/convergence.h"
#include "ir/edit/debug_values.h"
#include "passes/optimize/bodies.h"

// The cost of what both arms together may hold, without and with the Flatten hint.
enum { BUDGET = 12, HINTED_BUDGET = 64, MAX_ARM_BLOCKS = 32, MAX_STORES = 8, MAX_COMPARED = 32 };

typedef struct Arm {
    Block *first, *last; // `first` is the merge block, and `last` the header, if the arm is empty
    Inst *stores[MAX_STORES];
    uint32_t store_count;
    uint32_t cost;
} Arm;

static bool can_hoist(const Inst *inst) {
    if (inst->op == SpvOpPhi ||
        !(inst_is_pure(inst) ||
          (is_read_only_load(inst) && !type_contains(inst->type, CONTAINS_HANDLE))))
        return false;
    FOR_EACH_ID_OPERAND (use, inst)
        if (use->def->block == inst->block)
            return false;
    return inst_ignores_company(inst);
}

static Inst *find_twin(const Inst *inst, const Block *block) {
    Inst *twin = block->first;
    for (int i = 0; twin && i < MAX_COMPARED; i++, twin = twin->next)
        if (inst_equal(inst, twin) && decorations_equal(inst, twin))
            return twin;
    return NULL;
}

static bool hoist_common_code(Block *header) {
    Block *left = operand_block(header->last, BRANCH_IF_TRUE);
    Block *right = operand_block(header->last, BRANCH_IF_FALSE);
    if (!block_plain_predecessor(left) || !block_plain_predecessor(right))
        return false;
    bool changed = false;
    int passed_over = 0;
    FOR_EACH_INST_WHILE (inst, left, passed_over < MAX_COMPARED) {
        Inst *twin = can_hoist(inst) ? find_twin(inst, right) : NULL;
        if (twin && may_rewrite(header->module, "hoist code common to both arms", inst)) {
            inst_move(header, header->last, inst);
            inst_replace(twin, inst);
            changed = true;
        } else {
            passed_over++;
        }
    }
    return changed;
}

static uint32_t cost_of(const Inst *inst) {
    enum { COSTLY = 3 };
    if (inst->op == SpvOpCompositeExtract || is_access_chain(inst))
        return 0;
    bool has_matrix = inst->op >= SpvOpMatrixTimesScalar && inst->op <= SpvOpOuterProduct;
    return inst->op == SpvOpExtInst || has_matrix ? COSTLY : 1;
}

static bool can_select(const Inst *type) {
    return type_is_plain_value(type) && !type_contains(type, CONTAINS_COOPERATIVE) &&
           (type_is_scalar(type) || type->op == SpvOpTypeVector);
}

static bool survey_block(Arm *arm, const Block *block) {
    for (Inst *inst = block->first; inst != block->last && arm->cost <= HINTED_BUDGET;
         inst = inst->next) {
        if (inst->op == SpvOpStore) {
            if (arm->store_count == MAX_STORES || inst->operand_count > 2 ||
                access_is_volatile(inst) || !can_select(store_value(inst)->type) ||
                value_is_store_only(store_value(inst)) || needs_uniform_index(access_pointer(inst)))
                return false;
            arm->stores[arm->store_count++] = inst;
        } else if (inst_is_speculatable(inst) || is_speculatable_load(inst)) {
            arm->cost += cost_of(inst);
        } else {
            return false;
        }
    }
    return true;
}

// An arm may be a run of blocks, left by an `if` within it that was flattened.
static bool survey_arm(Arm *arm, Block *header, uint32_t side) {
    const Block *merge = block_merge_target(header);
    arm->first = operand_block(header->last, side);
    arm->last = header;
    arm->store_count = arm->cost = 0;
    Block *block = arm->first;
    for (int i = 0; block != merge; i++, block = operand_block(block->last, 0)) {
        if (i == MAX_ARM_BLOCKS || block->merge || block->last->op != SpvOpBranch ||
            !block_plain_predecessor(block) || !survey_block(arm, block))
            return false;
        arm->last = block;
    }
    return true;
}

static bool can_flatten(Block *header, Arm arms[2]) {
    uint32_t control = literal(header->merge, SELECTION_CONTROL);
    const Block *merge = block_merge_target(header);
    if ((control & SpvSelectionControlDontFlattenMask) ||
        !survey_arm(&arms[0], header, BRANCH_IF_TRUE) ||
        !survey_arm(&arms[1], header, BRANCH_IF_FALSE) || arms[0].last == arms[1].last ||
        arms[0].store_count != arms[1].store_count || block_role(merge).edges != 2 ||
        arms[0].cost + arms[1].cost >
            (control & SpvSelectionControlFlattenMask ? HINTED_BUDGET : BUDGET))
        return false;
    for (uint32_t i = 0; i < arms[0].store_count; i++)
        if (access_pointer(arms[0].stores[i]) != access_pointer(arms[1].stores[i]) ||
            store_value(arms[0].stores[i])->type != store_value(arms[1].stores[i])->type)
            return false;
    FOR_EACH_PHI (phi, merge)
        if (!can_select(phi->type))
            return false;
    return true;
}

static void hoist_arm(Block *header, const Arm *arm) {
    for (Block *block = arm->first; block != block_merge_target(header);
         block = operand_block(block->last, 0))
        FOR_EACH_INST_WHILE (inst, block, inst != block->last)
            if (inst->op != SpvOpStore)
                inst_move(header, header->last, inst);
    if (arm->last != header)
        debug_values_hoist(arm->first, arm->last, header->last);
}

static void remove_arm(const Arm *arm, const Block *merge) {
    for (Block *block = arm->first, *next; block != merge; block = next) {
        next = operand_block(block->last, 0);
        block_remove(block);
    }
}

static void flatten(Block *header, const Arm arms[2]) {
    Block *merge = block_merge_target(header);
    Inst *condition = operand(header->last, BRANCH_CONDITION);
    hoist_arm(header, &arms[0]);
    hoist_arm(header, &arms[1]);
    Builder builder = builder_at_end(header);
    for (uint32_t i = 0; i < arms[0].store_count; i++) {
        Inst *value = build_select(&builder, condition, store_value(arms[0].stores[i]),
                                   store_value(arms[1].stores[i]));
        build_store(&builder, access_pointer(arms[0].stores[i]), value);
    }
    FOR_EACH_PHI (phi, merge) {
        Inst *select = build_select(&builder, condition, phi_value_from(phi, arms[0].last),
                                    phi_value_from(phi, arms[1].last));
        annotations_copy_all(header->module, phi, select);
        inst_replace(phi, select);
    }
    branch_fold(header, merge);
    remove_arm(&arms[0], merge);
    remove_arm(&arms[1], merge);
}

static bool flatten_branches_in(Function *function, const PassOptions *options) {
    (void)options;
    const Cfg *cfg = function_cfg(function);
    bool changed = false;
    for (uint32_t i = cfg->count; i-- > 0;) {
        Block *header = cfg->blocks[i];
        if (block_is_removed(header) || header->last->op != SpvOpBranchConditional)
            continue;
        changed |= hoist_common_code(header);
        Arm arms[2];
        if (header->merge && !block_is_loop_header(header) && can_flatten(header, arms) &&
            may_rewrite(function->module, "turn an if into selects", header->last)) {
            flatten(header, arms);
            changed = true;
        }
    }
    return changed;
}

bool flatten_branches(Module *module, const PassOptions *options) {
    return run_on_bodies(module, flatten_branches_in, options);
}
