// WGSL's comparisons of floats are those of C: all false for a NaN, but for `!=`. naga reads the
// six that differ from these as if they did not, so this builds them from the others.

#include "passes/lower/passes.h"

static Inst *build_comparison_like(Builder *builder, const Inst *model, SpvOp op) {
    return BUILD(builder, op, model->type, operand(model, 0), operand(model, 1));
}

static Inst *build_less_or_greater(Builder *builder, const Inst *model) {
    Inst *is_less = build_comparison_like(builder, model, SpvOpFOrdLessThan);
    Inst *is_greater = build_comparison_like(builder, model, SpvOpFOrdGreaterThan);
    return BUILD(builder, SpvOpLogicalOr, model->type, is_less, is_greater);
}

// NULL for what is no unordered comparison, or is one that WGSL has.
static Inst *build_opposite(Builder *builder, const Inst *inst) {
    switch (inst->op) {
    case SpvOpFUnordEqual: return build_less_or_greater(builder, inst);
    case SpvOpFUnordLessThan:
        return build_comparison_like(builder, inst, SpvOpFOrdGreaterThanEqual);
    case SpvOpFUnordGreaterThan:
        return build_comparison_like(builder, inst, SpvOpFOrdLessThanEqual);
    case SpvOpFUnordLessThanEqual:
        return build_comparison_like(builder, inst, SpvOpFOrdGreaterThan);
    case SpvOpFUnordGreaterThanEqual:
        return build_comparison_like(builder, inst, SpvOpFOrdLessThan);
    default: return NULL;
    }
}

static bool expand(Inst *inst) {
    Builder builder = builder_before(inst);
    if (inst->op == SpvOpFOrdNotEqual) {
        inst_replace(inst, build_less_or_greater(&builder, inst));
        return true;
    }
    Inst *opposite = build_opposite(&builder, inst);
    if (opposite)
        inst_replace(inst, BUILD(&builder, SpvOpLogicalNot, inst->type, opposite));
    return opposite != NULL;
}

bool expand_unordered_comparisons(Module *module) {
    return rewrite_each_inst(module, expand);
}
