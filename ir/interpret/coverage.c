#include "ir/interpret/coverage.h"

#include "ir/analysis/call_graph.h"
#include "ir/analysis/cfg.h"
#include "ir/core/constants.h"
#include "ir/core/debug_info.h"
#include "ir/core/entry_points.h"
#include "ir/core/report.h"

static bool stores_result(const Inst *inst) {
    if (inst->op == SpvOpImageWrite)
        return true;
    bool stores = inst->op == SpvOpStore || inst->op == SpvOpCopyMemory || is_matrix_store(inst) ||
                  inst->op == SpvOpCooperativeMatrixStoreTensorNV ||
                  (inst_has(inst, TRAIT_ATOMIC) && inst->op != SpvOpAtomicLoad);
    const Inst *type = stores ? access_pointer(inst)->type : NULL;
    switch (type && type_is_pointer(type) ? type_storage_class(type) : SpvStorageClassFunction) {
    case SpvStorageClassOutput:
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassImage:
    case SpvStorageClassAtomicCounter:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassIncomingCallableDataKHR: return true;
    default: return false;
    }
}

typedef struct Lister {
    Arena *arena;
    Coverage coverage;
    ConstantEvaluator constants;
    InstMap may_run; // labels
} Lister;

static void add_target(Lister *lister, const Inst *inst, TargetKind kind, uint8_t way) {
    PUSH(lister->arena, &lister->coverage.targets, (CoverTarget){inst, (uint8_t)kind, way, false});
    lister->coverage.total[kind]++;
}

// NULL unless a constant decides where the block's branch goes.
static const Block *fixed_successor(Lister *lister, const Block *block) {
    const Inst *branch = block->last;
    uint64_t bits = 0;
    if ((branch->op != SpvOpBranchConditional && branch->op != SpvOpSwitch) ||
        !inst_is_global(operand(branch, 0)) ||
        !constant_lane_bits(&lister->constants, operand(branch, 0), 0, &bits))
        return NULL;
    if (branch->op == SpvOpBranchConditional)
        return operand_block(branch, bits ? BRANCH_IF_TRUE : BRANCH_IF_FALSE);
    for (uint32_t i = 0; i < switch_case_count(branch); i++)
        if (switch_case_value(branch, i) == bits)
            return switch_case_target(branch, i);
    return operand_block(branch, SWITCH_DEFAULT);
}

static void list_block(Lister *lister, const Block *block) {
    add_target(lister, block->label, COVER_BLOCK, 0);
    FOR_EACH_INST (inst, block) {
        if (stores_result(inst)) {
            add_target(lister, inst, COVER_STORE, STORED_DEFINED);
            if (!inst_has(inst, TRAIT_ATOMIC) &&
                !(inst->op == SpvOpStore && is_constant(store_value(inst))))
                add_target(lister, inst, COVER_WORK, STORED_NONZERO);
        }
        for (uint8_t way = 0; way < 2 && inst->op == SpvOpSelect; way++)
            add_target(lister, inst, COVER_WAY, way);
        if (inst_has(inst, TRAIT_CLOBBERS))
            FOR_EACH_ID_OPERAND (use, inst)
                if (use->def->op == SpvOpFunction && inst_function(use->def)->first)
                    inst_map_set(&lister->may_run, inst_function(use->def)->first->label, inst);
    }
    const Block *only = fixed_successor(lister, block);
    FOR_EACH_SUCCESSOR (successor, block)
        if (!only || successor == only)
            inst_map_set(&lister->may_run, successor->label, block->last);
    if (!only && (block->last->op == SpvOpBranchConditional || block->last->op == SpvOpSwitch))
        add_target(lister, block->last, COVER_WAY, 0);
    if (!only && block->last->op == SpvOpBranchConditional)
        add_target(lister, block->last, COVER_WAY, 1);
}

Coverage coverage_create(Arena *arena, const Inst *entry, const PinnedConstant *fixed,
                         uint32_t fixed_count) {
    Module *module = inst_module(entry);
    Lister lister = {.arena = arena,
                     .constants = {inst_map_create(module), fixed, fixed_count, true},
                     .may_run = inst_map_create(module)};
    FunctionVector functions = function_call_tree(entry_point_function(entry));
    FOR_EACH (Function, function, &functions) {
        const Cfg *cfg = function->first ? function_cfg(function) : NULL;
        for (uint32_t i = 0; cfg && i < cfg->count; i++)
            if (inst_map_get(&lister.may_run, cfg->blocks[i]->label) ||
                (!i && function == entry_point_function(entry)))
                list_block(&lister, cfg->blocks[i]);
    }
    return lister.coverage;
}

bool target_was_met(const Trace *trace, const CoverTarget *target) {
    return target_way(trace, target)->taken_in == trace->trial;
}

// A switch's targets are blocks, which count for themselves; it is enough that each has been
// entered.
static bool has_met_all_cases(const Trace *trace, const Inst *branch) {
    FOR_EACH_SUCCESSOR (successor, branch->block)
        if (!trace->ways[successor->label->index]->taken_in)
            return false;
    return true;
}

bool coverage_add(Coverage *coverage, const Trace *trace) {
    bool has_gained = false;
    for (uint32_t i = 0; i < coverage->targets.count; i++) {
        CoverTarget *target = &coverage->targets.items[i];
        if (target->is_covered)
            continue;
        target->is_covered = target->inst->op == SpvOpSwitch
                                 ? has_met_all_cases(trace, target->inst)
                                 : target_was_met(trace, target);
        coverage->covered[target->kind] += target->is_covered;
        has_gained |= target->is_covered;
    }
    return has_gained;
}

static const char *describe_store(Arena *arena, const Inst *store) {
    Module *module = inst_module(store);
    const Inst *root = pointer_root(operand(store, 0));
    root = root->op == SpvOpLoad ? pointer_root(access_pointer(root)) : root;
    const char *text =
        arena_format(arena, "%s to %s", opcode_name(store->op), inst_describe(module, root));
    const char *file = NULL;
    uint32_t line = 0;
    if (debug_source_line(module, store, &file, &line))
        return arena_format(arena, "%s at %s:%u", text, file, line);
    return arena_format(arena, "%s in block %s", text, inst_describe(module, store->block->label));
}

const char *coverage_missed_stores(Arena *arena, const Coverage *coverage) {
    enum { MAX_NAMED = 3 };
    const char *text = "";
    uint32_t count = 0;
    for (uint32_t i = 0; i < coverage->targets.count; i++) {
        const CoverTarget *target = &coverage->targets.items[i];
        if (target->kind == COVER_STORE && !target->is_covered && count++ < MAX_NAMED)
            text = arena_format(arena, "%s%s%s", text, *text ? ", " : "",
                                describe_store(arena, target->inst));
    }
    return count > MAX_NAMED ? arena_format(arena, "%s and %u more", text, count - MAX_NAMED)
                             : text;
}
