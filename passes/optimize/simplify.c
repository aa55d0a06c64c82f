// One walk down the dominator tree that applies the rules in simplify/, reuses equal values and
// loads, and folds branches. What a folded branch cuts off is skipped, and phis ignore it, so one
// walk follows constants through any depth of ifs. It leaves unused instructions behind.

#include "passes/optimize/bodies.h"
#include "passes/optimize/simplify/memory.h"
#include "passes/optimize/simplify/rules.h"
#include "passes/optimize/simplify/values.h"

enum { MAX_RULES_PER_INST = 8 };

_Static_assert((int)RULE_COUNT <= MAX_RULES, "an Effort has room for each rule");

typedef struct Simplifier {
    Module *module;
    Rules rules;
    ValueTable values;
    KnownMemory memory;
    bool *is_entered; // by order: a block that was walked has an edge to it
    bool block_has_clobbered;
    bool changed;
} Simplifier;

static Rule *const rules_by_opcode[] = {
    [SpvOpCopyObject] = simplify_copy,
    [SpvOpUndef] = simplify_undef,
    [SpvOpCompositeExtract] = simplify_extract,
    [SpvOpCompositeInsert] = simplify_insert,
    [SpvOpCompositeConstruct] = simplify_construct,
    [SpvOpCopyLogical] = simplify_relayout,
    [SpvOpVectorShuffle] = simplify_vector,
    [SpvOpVectorExtractDynamic] = simplify_any_lane,
    [SpvOpVectorInsertDynamic] = simplify_any_lane,
    [SpvOpIAdd] = simplify_integer,
    [SpvOpISub] = simplify_integer,
    [SpvOpIMul] = simplify_integer,
    [SpvOpUDiv] = simplify_integer,
    [SpvOpSDiv] = simplify_integer,
    [SpvOpUMod] = simplify_integer,
    [SpvOpSMod] = simplify_integer,
    [SpvOpSRem] = simplify_integer,
    [SpvOpSNegate] = simplify_integer,
    [SpvOpNot] = simplify_integer,
    [SpvOpBitwiseAnd] = simplify_integer,
    [SpvOpBitwiseOr] = simplify_integer,
    [SpvOpBitwiseXor] = simplify_integer,
    [SpvOpShiftLeftLogical] = simplify_integer,
    [SpvOpShiftRightLogical] = simplify_integer,
    [SpvOpShiftRightArithmetic] = simplify_integer,
    [SpvOpBitcast] = simplify_bitcast,
    [SpvOpUConvert] = simplify_conversion,
    [SpvOpSConvert] = simplify_conversion,
    [SpvOpFAdd] = simplify_float,
    [SpvOpFSub] = simplify_float,
    [SpvOpFMul] = simplify_float,
    [SpvOpFDiv] = simplify_float,
    [SpvOpFNegate] = simplify_float,
    [SpvOpVectorTimesScalar] = simplify_float,
    [SpvOpMatrixTimesScalar] = simplify_float,
    [SpvOpTranspose] = simplify_float,
    [SpvOpDot] = simplify_float,
    [SpvOpExtInst] = simplify_glsl,
    [SpvOpLogicalAnd] = simplify_logic,
    [SpvOpLogicalOr] = simplify_logic,
    [SpvOpLogicalNot] = simplify_logic,
    [SpvOpLogicalEqual] = simplify_logic,
    [SpvOpLogicalNotEqual] = simplify_logic,
    [SpvOpAny] = simplify_logic,
    [SpvOpAll] = simplify_logic,
    [SpvOpSelect] = simplify_select,
    [SpvOpIEqual] = simplify_comparison,
    [SpvOpINotEqual] = simplify_comparison,
    [SpvOpULessThan] = simplify_comparison,
    [SpvOpSLessThan] = simplify_comparison,
    [SpvOpUGreaterThan] = simplify_comparison,
    [SpvOpSGreaterThan] = simplify_comparison,
    [SpvOpULessThanEqual] = simplify_comparison,
    [SpvOpSLessThanEqual] = simplify_comparison,
    [SpvOpUGreaterThanEqual] = simplify_comparison,
    [SpvOpSGreaterThanEqual] = simplify_comparison,
    [SpvOpFOrdLessThan] = compare_clamped,
    [SpvOpFUnordLessThan] = compare_clamped,
    [SpvOpFOrdGreaterThan] = compare_clamped,
    [SpvOpFUnordGreaterThan] = compare_clamped,
    [SpvOpFOrdLessThanEqual] = compare_clamped,
    [SpvOpFUnordLessThanEqual] = compare_clamped,
    [SpvOpFOrdGreaterThanEqual] = compare_clamped,
    [SpvOpFUnordGreaterThanEqual] = compare_clamped,
    [SpvOpAccessChain] = simplify_chain,
    [SpvOpInBoundsAccessChain] = simplify_chain,
};

static Inst *apply_rules(Rules *rules, Inst *inst) {
    // Such a decoration may set a rounding mode, or saturate.
    if ((inst->decorated & DECORATED_OTHER) ||
        type_contains(inst->type, CONTAINS_COOPERATIVE | CONTAINS_ODD_NUMBER))
        return NULL;
    Inst *folded = fold_constants(rules, inst);
    if (folded)
        return folded;
    Rule *rule = inst->op < COUNT_OF(rules_by_opcode) ? rules_by_opcode[inst->op] : NULL;
    if (inst->op >= SpvOpImageSampleImplicitLod && inst->op <= SpvOpImage)
        rule = simplify_image;
    return rule ? rule(rules, inst) : NULL;
}

static bool replace(Simplifier *simplifier, Inst *inst, Inst *value, const char *what) {
    if (!may_rewrite(simplifier->module, what, inst))
        return false;
    pass_on_non_uniform(inst, value);
    inst_replace(inst, value);
    simplifier->changed = true;
    return true;
}

static bool is_cut_off(const Simplifier *simplifier, const Block *from, const Block *to) {
    return !from->reachable ||
           (from->dominance_first < to->dominance_first && !simplifier->is_entered[from->order]);
}

// The one value that a phi can take, if there is only one.
static Inst *only_input(const Simplifier *simplifier, Inst *phi) {
    Inst *only = NULL;
    Inst *undefined = NULL;
    for (uint32_t i = 0; i < phi_count(phi); i++) {
        Inst *value = phi_value(phi, i);
        if (value == phi || value == only || is_cut_off(simplifier, phi_block(phi, i), phi->block))
            continue;
        if (is_undef(value))
            undefined = value;
        else if (only)
            return NULL;
        else
            only = value;
    }
    if (!only)
        return undefined ? constant_undef(simplifier->module, phi->type) : NULL;
    bool dominates = inst_is_global(only) ||
                     (only->block != phi->block && block_dominates(only->block, phi->block));
    return !undefined || dominates ? only : NULL;
}

static void simplify_phi(Simplifier *simplifier, Inst *phi) {
    Inst *value = only_input(simplifier, phi);
    if (!value)
        value = value_table_find_or_add(&simplifier->values, phi);
    if (value)
        replace(simplifier, phi, value, "remove a redundant phi");
}

static bool is_less_precise(const Inst *known, const Inst *load) {
    return known->decorated & ~load->decorated & DECORATED_RELAXED;
}

// A part of something that is known whole.
static bool load_as_extract(Simplifier *simplifier, Inst *load) {
    enum { MAX_INDICES = 8 };
    const Inst *chain = access_pointer(load);
    if (!is_access_chain(chain) || !chain_index_count(chain) ||
        chain_index_count(chain) > MAX_INDICES)
        return false;
    Inst *whole = memory_known_value(&simplifier->memory, chain_base(chain), load->block);
    if (!whole || !type_is_plain_value(whole->type) || is_less_precise(whole, load))
        return false;
    Word words[MAX_INDICES + 1] = {ID(whole)};
    const Inst *type = whole->type;
    for (uint32_t i = 0; i < chain_index_count(chain); i++) {
        uint32_t index;
        if (!constant_index(chain_index(chain, i), &index) || index >= type_element_count(type))
            return false;
        words[i + 1] = LITERAL(index);
        type = type_element(type, index);
    }
    if (type != load->type || !may_rewrite(simplifier->module, "reuse part of a load", load))
        return false;
    inst_rewrite(load, SpvOpCompositeExtract, words, chain->operand_count);
    simplifier->changed = true;
    return true;
}

// Returns whether it has become another operation.
static bool simplify_load(Simplifier *simplifier, Inst *load) {
    if (access_is_volatile(load))
        return false;
    Inst *pointer = access_pointer(load);
    memory_hoist_load(&simplifier->memory, pointer, load->block);
    Inst *known = memory_known_value(&simplifier->memory, pointer, load->block);
    if (known && known->type == load->type && !is_less_precise(known, load) &&
        replace(simplifier, load, known, "reuse a loaded or stored value"))
        return false;
    if (load_as_extract(simplifier, load))
        return true;
    memory_remember(&simplifier->memory, pointer, load, load->block);
    return false;
}

// A store to a buffer may be discarded, out of range or in a helper invocation, so it tells nothing
// of what a load will give.
static void simplify_store(Simplifier *simplifier, Inst *store) {
    Inst *pointer = access_pointer(store);
    bool is_private = pointer_is_private(pointer) && !access_is_volatile(store);
    if (is_private &&
        (is_undef(store_value(store)) ||
         memory_known_value(&simplifier->memory, pointer, store->block) == store_value(store)) &&
        may_rewrite(simplifier->module, "remove a store that changes nothing", store)) {
        inst_remove(store);
        simplifier->changed = true;
        return;
    }
    memory_note_write(&simplifier->memory, store);
    if (is_private && !value_is_store_only(store_value(store)))
        memory_remember(&simplifier->memory, pointer, store_value(store), store->block);
}

// Within a block, only a demote or a call can change which invocations take part.
static bool can_be_reused(const Simplifier *simplifier, const Inst *inst) {
    if (inst_has(inst, TRAIT_READS | TRAIT_WRITES | TRAIT_OBSERVABLE) || is_any_variable(inst))
        return false;
    return !inst_has(inst, TRAIT_CONVERGENT) || !simplifier->block_has_clobbered;
}

static void simplify_value(Simplifier *simplifier, Inst *inst) {
    Module *module = simplifier->module;
    for (int i = 0; i < MAX_RULES_PER_INST && has_rewrites_left(module); i++) {
        simplifier->rules.fired = RULE_UNNAMED;
        Inst *result = apply_rules(&simplifier->rules, inst);
        if (!result)
            break;
        RuleName name = simplifier->rules.fired;
        module->context->effort.rules_fired[name] = true;
        if (result != inst && replace(simplifier, inst, result, rule_claim(name)))
            return;
        simplifier->changed |= may_rewrite(module, rule_claim(name), inst);
    }
    Inst *earlier =
        can_be_reused(simplifier, inst) ? value_table_find_or_add(&simplifier->values, inst) : NULL;
    if (earlier)
        replace(simplifier, inst, earlier, "reuse an equal value");
}

static void simplify_inst(Simplifier *simplifier, Inst *inst) {
    operands_prefetch(inst, PREFETCH_DISTANCE);
    if (inst->op == SpvOpPhi) {
        simplify_phi(simplifier, inst);
    } else if (inst->op == SpvOpStore) {
        simplify_store(simplifier, inst);
    } else if (inst_has(inst, TRAIT_WRITES)) {
        memory_note_write(&simplifier->memory, inst);
        simplifier->block_has_clobbered |= inst_has(inst, TRAIT_CLOBBERS);
    } else if (inst->type && (inst->op != SpvOpLoad || simplify_load(simplifier, inst))) {
        simplify_value(simplifier, inst);
    }
}

// Where control flow is irreducible, a block's only way in may not have been walked yet.
static bool may_be_entered(const Simplifier *simplifier, const Block *block) {
    for (uint32_t i = 0; i < block->predecessor_count && !simplifier->is_entered[block->order];
         i++) {
        const Block *from = block->predecessors[i];
        if (from->reachable && from->dominance_first > block->dominance_last)
            return true;
    }
    return simplifier->is_entered[block->order];
}

static void simplify_block(Simplifier *simplifier, Block *block) {
    simplifier->is_entered[block->order] = true;
    simplifier->block_has_clobbered = false;
    memory_enter_block(&simplifier->memory, block);
    FOR_EACH_INST (inst, block)
        simplify_inst(simplifier, inst);
    if (has_rewrites_left(simplifier->module) && simplify_branch(block))
        simplifier->changed |= may_rewrite(simplifier->module, "fold a branch", block->last);
    FOR_EACH_SUCCESSOR (successor, block)
        simplifier->is_entered[successor->order] = true;
}

static Block *next_in_preorder(const Block *block, bool with_children) {
    if (with_children && block->first_dominated)
        return block->first_dominated;
    while (block && !block->next_dominated)
        block = block->dominator;
    return block ? block->next_dominated : NULL;
}

// What comes round a back edge is simplified after the phi that takes it.
static void revisit_loop_phis(Simplifier *simplifier, const Cfg *cfg) {
    for (uint32_t i = cfg->count; i-- > 0;) {
        if (!block_is_loop_header(cfg->blocks[i]) || !simplifier->is_entered[i])
            continue;
        FOR_EACH_PHI (phi, cfg->blocks[i]) {
            Inst *value = only_input(simplifier, phi);
            if (value)
                replace(simplifier, phi, value, "remove a redundant phi");
        }
    }
}

bool simplify_body(Function *function, const PassOptions *options) {
    Module *module = function->module;
    const Cfg *cfg = function_cfg(function);
    Simplifier simplifier = {
        .module = module,
        .rules = rules_for(module, options),
        .values = {.arena = module->scratch, .anchored = module_new_mark(module)},
        .memory = {.function = function,
                   .mark = module_new_mark(module),
                   .aliasing = {inst_map_create(module), 0}},
        .is_entered = NEW_ARRAY(module->scratch, bool, cfg->count),
    };
    simplifier.is_entered[0] = true;
    for (Block *block = function->first; block;) {
        bool is_entered = may_be_entered(&simplifier, block);
        if (is_entered)
            simplify_block(&simplifier, block);
        block = next_in_preorder(block, is_entered);
    }
    if (cfg->has_loops)
        revisit_loop_phis(&simplifier, cfg);
    function_prune_blocks(function);
    return simplifier.changed;
}

bool simplify(Module *module, const PassOptions *options) {
    return run_on_bodies(module, simplify_body, options);
}
