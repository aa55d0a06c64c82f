// Access chains and image operations.

#include "passes/optimize/simplify/rules.h"

enum { MAX_CHAIN = 32 };

Inst *simplify_chain(Rules *rules, Inst *inst) {
    Inst *base = chain_base(inst);
    if (!chain_index_count(inst))
        return base->type == inst->type && !inst->decorated ? fire(rules, RULE_CHAIN_EMPTY, base)
                                                            : NULL;
    if (!is_access_chain(base) || base->operand_count + chain_index_count(inst) > MAX_CHAIN ||
        (base->decorated & DECORATED_OTHER))
        return NULL;
    Word words[MAX_CHAIN];
    uint32_t count = 0;
    for (uint32_t i = 0; i < base->operand_count; i++)
        words[count++] = operand_word(base, i);
    for (uint32_t i = 0; i < chain_index_count(inst); i++)
        words[count++] = ID(chain_index(inst, i));
    pass_on_non_uniform(base, inst);
    inst_rewrite(inst, base->op == inst->op ? inst->op : SpvOpAccessChain, words, count);
    return fire(rules, RULE_CHAIN_TWICE, inst);
}

static Inst *simplify_offset(Rules *rules, Inst *inst) {
    if (make_offset_constant(inst, TRAIT_CONSTANT))
        return fire(rules, RULE_OFFSET_CONSTANT, inst);
    if (!takes_image_operands(inst) || !is_splat_of(image_operands(inst).const_offset, 0))
        return NULL;
    ImageOperands operands = image_operands(inst);
    operands.const_offset = NULL;
    set_image_operands(inst, operands);
    return fire(rules, RULE_OFFSET_ZERO, inst);
}

Inst *simplify_image(Rules *rules, Inst *inst) {
    if (inst->op != SpvOpImage)
        return simplify_offset(rules, inst);
    const Inst *combined = operand(inst, 0);
    if (combined->op != SpvOpSampledImage || operand(combined, 0)->type != inst->type)
        return NULL;
    return fire(rules, RULE_IMAGE_OF_COMBINED, operand(combined, 0));
}
