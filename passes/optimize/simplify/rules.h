// Rewrite rules for single instructions.
//
// A rule returns NULL if it does not apply, the instruction itself if it rewrote that in place, or
// another value to stand in for it. Operands are already simplified when a rule sees them.
//
// Every rule leaves fewer instructions, or an instruction that depends on values nearer the start
// of the function, or a cheaper operation on the same values. So applying them again ends.
#pragma once

#include "passes/optimize/passes.h"

typedef enum RuleName {
    RULE_UNNAMED,
#define RULE(name, claim) RULE_##name,
#include "passes/optimize/simplify/rules.def"
#undef RULE
    RULE_COUNT,
} RuleName;

const char *rule_claim(RuleName name);

typedef struct Rules {
    Module *module;
    bool default_floats; // no execution mode changes rounding or flushes denormals
    bool fast_math;      // asked for, and neither float controls nor Invariant forbid it
    RuleName fired;
} Rules;

// Every result of a rule passes through this.
static inline Inst *fire(Rules *rules, RuleName name, Inst *result) {
    rules->fired = name;
    return result;
}

Rules rules_for(Module *module, const PassOptions *options);

typedef Inst *Rule(Rules *rules, Inst *inst);

// One line for each file.
Rule fold_constants;
Rule simplify_extract, simplify_insert, simplify_construct, simplify_relayout, simplify_any_lane;
Rule simplify_copy, simplify_undef;
Rule simplify_vector;
Rule vectorize;
Rule simplify_integer, simplify_bitcast, simplify_conversion;
Rule simplify_float, simplify_glsl;
Rule simplify_logic, simplify_select, simplify_comparison;
Rule simplify_by_range, compare_by_range, simplify_extreme, compare_clamped;
Rule regroup_sum;
Rule cast_at_leaves, compare_uncast;
Rule simplify_chain, simplify_image;

// Where a lane of a vector comes from: a lane of a vector that was not merely assembled, a scalar,
// or both. Neither, if it is undefined.
typedef struct LaneOrigin {
    Inst *vector;
    uint32_t index;
    Inst *scalar;
} LaneOrigin;

LaneOrigin trace_lane(Module *module, Inst *vector, uint32_t index);

static inline Inst *rewrite_unary(Inst *inst, SpvOp op, Inst *a) {
    inst_rewrite(inst, op, WORDS(ID(a)));
    return inst;
}

static inline Inst *rewrite_binary(Inst *inst, SpvOp op, Inst *a, Inst *b) {
    inst_rewrite(inst, op, WORDS(ID(a), ID(b)));
    return inst;
}

// A new operation may overflow where the old one promised not to.
static inline Inst *without_promises(Inst *inst) {
    if (inst->decorated & (DECORATED_NO_SIGNED_WRAP | DECORATED_NO_UNSIGNED_WRAP)) {
        undecorate(inst, SpvDecorationNoSignedWrap);
        undecorate(inst, SpvDecorationNoUnsignedWrap);
    }
    return inst;
}

// An operand may differ from the result in signedness.
static inline Inst *same_bits(Inst *inst, Inst *value) {
    return value->type == inst->type ? value
                                     : rewrite_unary(without_promises(inst), SpvOpBitcast, value);
}

// Whether --fast-math lets its result change.
static inline bool is_loose(const Rules *rules, const Inst *inst) {
    return rules->fast_math && !(inst->decorated & (DECORATED_NO_CONTRACTION | DECORATED_OTHER));
}

// Of a comparison of integers.
static inline bool holds_for_equal(SpvOp op) {
    return op == SpvOpIEqual || op == SpvOpULessThanEqual || op == SpvOpSLessThanEqual ||
           op == SpvOpUGreaterThanEqual || op == SpvOpSGreaterThanEqual;
}

// Splits a commutative operation into its constant operand and the other. False if it has none.
static inline bool split_constant(const Inst *inst, Inst **other, Inst **constant) {
    bool is_first = is_constant(operand(inst, 0)) && !is_constant(operand(inst, 1));
    *other = operand(inst, is_first);
    *constant = operand(inst, !is_first);
    return is_constant(*constant);
}

// A core operation on two constants, or NULL if its result is not defined.
Inst *fold_pair(Module *module, SpvOp op, Inst *type, const Inst *a, const Inst *b);

// Folds the block's terminator, or makes it plainer, as far as its construct allows.
bool simplify_branch(Block *block);
