// A vector whose lanes all come from one kind of scalar operation comes from one vector operation.

#include "ir/eval/eval.h"
#include "passes/optimize/simplify/rules.h"

enum { MAX_ARITY = 2 };

// The rules for such users go by the lanes.
static bool is_taken_apart(const Inst *vector) {
    FOR_EACH_USE (use, vector) {
        SpvOp op = use->user->op;
        if (op == SpvOpCompositeExtract || op == SpvOpVectorShuffle || op == SpvOpCompositeInsert)
            return true;
    }
    return false;
}

static bool are_alike(const Inst *lane, const Inst *first) {
    if (lane->op != first->op || lane->decorated != first->decorated || !inst_has_one_use(lane))
        return false;
    FOR_EACH_ID_OPERAND (use, lane)
        if (use->def->type != operand(first, use_index(use))->type)
            return false;
    return true;
}

static bool can_be_vector(const Inst *first) {
    if (!inst_has(first, TRAIT_COMPONENTWISE) || !inst_is_pure(first) ||
        first->op == SpvOpExtInst || first->operand_count > MAX_ARITY ||
        first->decorated & ~DECORATED_RELAXED || !type_is_scalar(first->type))
        return false;
    FOR_EACH_ID_OPERAND (use, first)
        if (!type_is_scalar(use->def->type) || !type_is_plain_value(use->def->type))
            return false;
    return type_is_plain_value(first->type);
}

static bool is_constant_column(const Inst *construct, uint32_t column) {
    FOR_EACH_ID_OPERAND (lane, construct)
        if (!is_constant(operand(lane->def, column)))
            return false;
    return true;
}

static Inst *build_column(Rules *rules, Inst *construct, uint32_t column) {
    Inst *lanes[MAX_LANES];
    FOR_EACH_ID_OPERAND (lane, construct)
        lanes[use_index(lane)] = operand(lane->def, column);
    Builder builder = builder_before(construct);
    Inst *type = type_vector(rules->module, lanes[0]->type, construct->operand_count);
    Inst *vector =
        build_ids(&builder, SpvOpCompositeConstruct, type, lanes, construct->operand_count);
    Inst *plainer = simplify_vector(rules, vector);
    return plainer ? plainer : vector;
}

Inst *vectorize(Rules *rules, Inst *inst) {
    enum { MAX_PLAIN_LANES = 4 };
    const Inst *first = operand(inst, 0);
    uint32_t count = inst->operand_count, built = 0;
    if (count != type_lane_count(inst->type) || count > MAX_PLAIN_LANES ||
        inst->decorated != first->decorated || !can_be_vector(first))
        return NULL;
    FOR_EACH_ID_OPERAND (lane, inst)
        if (!are_alike(lane->def, first) || lane->def->block != inst->block)
            return NULL;
    for (uint32_t column = 0; column < first->operand_count; column++)
        built += !is_constant_column(inst, column);
    if (built > count || is_taken_apart(inst))
        return NULL;
    Word columns[MAX_ARITY];
    for (uint32_t column = 0; column < first->operand_count; column++)
        columns[column] = ID(build_column(rules, inst, column));
    inst_rewrite(inst, first->op, columns, first->operand_count);
    return fire(rules, RULE_VECTORIZE, inst);
}
