#include "tests/compare/mutations.h"

#include "ir/analysis/cfg.h"
#include "ir/core/ir.h"
#include "ir/interpret/inputs.h"

typedef struct Site {
    Module *module;
    Inst *inst;
    uint64_t random;
} Site;

static uint32_t choose(Site *site, uint32_t count) {
    site->random = hash_with(site->random, count);
    return (uint32_t)(site->random % count);
}

// Each becomes the other.
static const uint32_t opcode_pairs[][2] = {
    {SpvOpFAdd, SpvOpFSub},
    {SpvOpFMul, SpvOpFDiv},
    {SpvOpIAdd, SpvOpISub},
    {SpvOpIMul, SpvOpUDiv},
    {SpvOpSDiv, SpvOpSMod},
    {SpvOpShiftLeftLogical, SpvOpShiftRightLogical},
    {SpvOpBitwiseAnd, SpvOpBitwiseOr},
    {SpvOpLogicalAnd, SpvOpLogicalOr},
    {SpvOpIEqual, SpvOpINotEqual},
    {SpvOpSLessThan, SpvOpSLessThanEqual},
    {SpvOpULessThan, SpvOpULessThanEqual},
    {SpvOpSGreaterThan, SpvOpSGreaterThanEqual},
    {SpvOpUGreaterThan, SpvOpUGreaterThanEqual},
    {SpvOpFOrdEqual, SpvOpFOrdNotEqual},
    {SpvOpFOrdLessThan, SpvOpFOrdGreaterThanEqual},
    {SpvOpFOrdGreaterThan, SpvOpFOrdLessThanEqual},
    {SpvOpDPdx, SpvOpDPdy},
};

static const uint32_t glsl_pairs[][2] = {
    {GLSLstd450FMin, GLSLstd450FMax},   {GLSLstd450NMin, GLSLstd450NMax},
    {GLSLstd450Sin, GLSLstd450Cos},     {GLSLstd450Floor, GLSLstd450Ceil},
    {GLSLstd450Exp, GLSLstd450Exp2},    {GLSLstd450Sqrt, GLSLstd450InverseSqrt},
    {GLSLstd450FAbs, GLSLstd450Fract},  {GLSLstd450Pow, GLSLstd450Atan2},
    {GLSLstd450FClamp, GLSLstd450FMix}, {GLSLstd450Cross, GLSLstd450Reflect},
};

// 0 if there is none.
static uint32_t partner(const uint32_t pairs[][2], size_t count, uint32_t op) {
    for (size_t i = 0; i < count; i++)
        if (pairs[i][0] == op || pairs[i][1] == op)
            return pairs[i][pairs[i][0] == op];
    return 0;
}

static bool change_operation(Site *site) {
    uint32_t op = partner(opcode_pairs, COUNT_OF(opcode_pairs), site->inst->op);
    uint32_t glsl = partner(glsl_pairs, COUNT_OF(glsl_pairs), glsl_op(site->inst));
    if (op)
        inst_set_op(site->inst, (SpvOp)op);
    else if (glsl)
        inst_set_literal(site->inst, EXT_NUMBER, glsl);
    return op || glsl;
}

static bool is_symmetric(const Inst *inst) {
    enum GLSLstd450 op = glsl_op(inst);
    return inst_has(inst, TRAIT_COMMUTATIVE) || op == GLSLstd450Distance ||
           (op >= GLSLstd450FMin && op <= GLSLstd450SMax) || op == GLSLstd450NMin ||
           op == GLSLstd450NMax;
}

// Of a conditional branch, these are its targets.
static bool swap_last_operands(Site *site) {
    Inst *inst = site->inst;
    if (inst->operand_count < 2 || is_symmetric(inst) || is_access_chain(inst) ||
        inst_has(inst, TRAIT_CLOBBERS) || inst->op == SpvOpSwitch)
        return false;
    Inst *a = operand(inst, inst->operand_count - 2);
    Inst *b = operand(inst, inst->operand_count - 1);
    if (!a || !b || a == b || a->type != b->type)
        return false;
    inst_set_operand(inst, inst->operand_count - 2, b);
    inst_set_operand(inst, inst->operand_count - 1, a);
    return true;
}

// A random operand that is a number, a vector or a matrix; NULL if the one drawn is not.
static Operand *choose_numeric_operand(Site *site) {
    Inst *inst = site->inst;
    if (!inst->operand_count)
        return NULL;
    Operand *use = &inst->operands[choose(site, inst->operand_count)];
    Numeric shape;
    return use->def && use->def->type && numeric_shape(use->def->type, &shape) ? use : NULL;
}

static bool change_constant(Site *site) {
    Operand *use = choose_numeric_operand(site);
    uint64_t bits;
    if (!use || !constant_splat_bits(use->def, &bits))
        return false;
    Inst *type = use->def->type;
    if (type_is_float(type))
        bits =
            float_to_bits(float_from_bits(bits, type_width(type)) * 1.5 + 0.25, type_width(type));
    else
        bits ^= 1;
    use_set(use, constant_splat(site->module, type, bits));
    return true;
}

static bool change_operand(Site *site) {
    Operand *use = choose_numeric_operand(site);
    if (!use || site->inst->op == SpvOpPhi)
        return false;
    InstVector candidates = {0};
    for (Block *block = site->inst->block; block; block = block->dominator)
        FOR_EACH_INST_WHILE (other, block, other != site->inst)
            if (other != use->def && other->type == use->def->type)
                PUSH(site->module->scratch, &candidates, other);
    if (candidates.count)
        use_set(use, candidates.items[choose(site, candidates.count)]);
    return candidates.count != 0;
}

static bool change_lane(Site *site) {
    Inst *inst = site->inst;
    if (inst->op != SpvOpVectorShuffle && inst->op != SpvOpCompositeExtract &&
        inst->op != SpvOpCompositeInsert)
        return false;
    uint32_t last = inst->operand_count - 1;
    inst_set_literal(inst, last, literal(inst, last) ? literal(inst, last) - 1 : 1);
    return true;
}

static bool drop_effect(Site *site) {
    if (site->inst->type || inst_has(site->inst, TRAIT_TERMINATOR))
        return false;
    inst_remove(site->inst);
    return true;
}

const char *mutate(Module *module, uint64_t seed) {
    static const struct {
        bool (*apply)(Site *site);
        const char *name;
    } kinds[] = {
        {change_operation, "another operation"}, {swap_last_operands, "swapped operands"},
        {change_constant, "another constant"},   {change_operand, "another operand"},
        {change_lane, "another lane"},           {drop_effect, "dropped"},
    };
    InstVector insts = {0};
    FOR_EACH_MODULE_INST (inst, module)
        PUSH(module->scratch, &insts, inst);
    if (!insts.count)
        return NULL;
    Site site = {module, NULL, seed};
    site.inst = insts.items[choose(&site, insts.count)];
    function_cfg(inst_function(site.inst));
    const char *op = opcode_name(site.inst->op);
    uint32_t kind = choose(&site, COUNT_OF(kinds));
    if (!kinds[kind].apply(&site))
        return NULL;
    return arena_format(module->arena, "%s %%%u: %s", op, site.inst->id, kinds[kind].name);
}
