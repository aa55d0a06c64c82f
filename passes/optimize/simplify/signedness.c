// Removes casts between signed and unsigned integers round operations that do the same for both.
//
// SPIR-V would let such an operation mix the two, but some consumers choose the operation by its
// operands' types. So a tree of them changes its type as a whole, or not at all.

#include "passes/optimize/simplify/rules.h"

enum { MAX_TREE = 8 };

// The operands from `first` to `end` have the result's type. None, if signedness matters.
typedef struct Span {
    uint32_t first, end;
} Span;

static Span signless_operands(const Inst *inst) {
    switch (inst->op) {
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpBitwiseAnd:
    case SpvOpBitwiseOr:
    case SpvOpBitwiseXor: return (Span){0, 2};
    case SpvOpNot:
    case SpvOpShiftLeftLogical: return (Span){0, 1};
    case SpvOpSelect: return (Span){1, 3};
    default: return (Span){0, 0};
    }
}

typedef struct Tree {
    Inst *type;
    uint32_t size;
    // Of the casts at its leaves: those that would go, and those that it would need.
    uint32_t dropped, added;
} Tree;

static bool is_cast_from(const Inst *value, const Inst *type) {
    return value->op == SpvOpBitcast && operand(value, 0)->type == type && !value->decorated;
}

static bool is_splat(const Inst *value) {
    uint64_t bits = 0;
    return constant_splat_bits(value, &bits);
}

static bool joins_tree(Tree *tree, const Inst *value) {
    if (tree->size == MAX_TREE || !signless_operands(value).end || value->decorated ||
        !inst_has_one_use(value))
        return false;
    tree->size++;
    return true;
}

static void survey(Tree *tree, const Inst *value) {
    if (value->type == tree->type || is_splat(value))
        return;
    if (is_cast_from(value, tree->type)) {
        tree->dropped += inst_has_one_use(value);
    } else if (joins_tree(tree, value)) {
        for (uint32_t at = signless_operands(value).first; at < signless_operands(value).end; at++)
            survey(tree, operand(value, at));
    } else {
        tree->added++;
    }
}

// Follows the same steps as `survey`.
static void retype(Tree *tree, Inst *user, uint32_t index) {
    Inst *value = operand(user, index);
    uint64_t bits = 0;
    if (value->type == tree->type)
        return;
    if (constant_splat_bits(value, &bits)) {
        inst_set_operand(user, index, constant_splat(inst_module(user), tree->type, bits));
    } else if (is_cast_from(value, tree->type)) {
        inst_set_operand(user, index, operand(value, 0));
    } else if (joins_tree(tree, value)) {
        for (uint32_t at = signless_operands(value).first; at < signless_operands(value).end; at++)
            retype(tree, value, at);
        value->type = tree->type;
    } else {
        Builder builder = builder_before(user);
        inst_set_operand(user, index, build_bitcast(&builder, tree->type, value));
    }
}

// `saved` counts the casts that go besides those of the leaves.
static bool retype_operands(Inst *inst, Inst *type, uint32_t saved) {
    Tree tree = {.type = type};
    FOR_EACH_ID_OPERAND (use, inst)
        survey(&tree, use->def);
    if (tree.added >= tree.dropped + saved)
        return false;
    tree.size = 0;
    for (uint32_t at = 0; at < inst->operand_count; at++)
        retype(&tree, inst, at);
    return true;
}

static bool changes_only_signedness(const Inst *cast) {
    const Inst *from = operand(cast, 0)->type;
    return type_is_int(from) && type_is_int(cast->type) &&
           type_width(from) == type_width(cast->type);
}

Inst *cast_at_leaves(Rules *rules, Inst *inst) {
    return changes_only_signedness(inst) && signless_operands(operand(inst, 0)).end &&
                   retype_operands(inst, inst->type, 1)
               ? fire(rules, RULE_CAST_AT_LEAVES, operand(inst, 0))
               : NULL;
}

Inst *compare_uncast(Rules *rules, Inst *inst) {
    FOR_EACH_ID_OPERAND (use, inst) {
        const Inst *cast = use->def;
        if (cast->op != SpvOpBitcast || !changes_only_signedness(cast))
            continue;
        // A cast that others share may then lose its last use.
        bool has_constant = is_splat(operand(inst, !use_index(use)));
        if (!cast->decorated && retype_operands(inst, operand(cast, 0)->type, has_constant))
            return fire(rules, RULE_COMPARE_UNCAST, inst);
    }
    return NULL;
}
