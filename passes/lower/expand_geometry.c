// Replaces the geometry that WGSL lacks. An outer product becomes its columns. Normalize,
// FaceForward, Reflect and Refract of scalars are computed on vectors whose second lane is zero.

#include "ir/edit/clone.h"
#include "passes/lower/passes.h"
#include "passes/shared/expansion.h"

static void expand_outer_product(Inst *inst) {
    Builder builder = builder_before(inst);
    uint32_t count = type_element_count(inst->type);
    Inst **columns = NEW_ARRAY(builder.module->scratch, Inst *, count);
    for (uint32_t at = 0; at < count; at++) {
        Inst *factor = build_extract(&builder, operand(inst, 1), at);
        columns[at] = build_binary(&builder, SpvOpVectorTimesScalar, operand(inst, 0), factor);
        decorate_with_bits(columns[at], inst->decorated);
    }
    inst_replace(inst, build_ids(&builder, SpvOpCompositeConstruct, inst->type, columns, count));
}

static void widen(Inst *inst, uint32_t vector_arguments) {
    Builder builder = builder_before(inst);
    Inst *zero = constant_scalar(builder.module, inst->type, 0);
    Inst *wide = inst_clone(builder.module, inst);
    wide->type = type_vector(builder.module, inst->type, 2);
    for (uint32_t at = 0; at < vector_arguments; at++)
        inst_set_operand(
            wide, EXT_FIRST_ARGUMENT + at,
            BUILD(&builder, SpvOpCompositeConstruct, wide->type, ext_argument(inst, at), zero));
    inst_replace(inst, build_extract(&builder, builder_insert(&builder, wide), 0));
}

static uint32_t vector_argument_count(enum GLSLstd450 op) {
    switch (op) {
    case GLSLstd450Normalize: return 1;
    case GLSLstd450Reflect:
    case GLSLstd450Refract: return 2;
    case GLSLstd450FaceForward: return 3;
    default: return 0;
    }
}

static bool expand(Inst *inst) {
    if (inst->op == SpvOpOuterProduct)
        expand_outer_product(inst);
    else if (vector_argument_count(glsl_op(inst)) && type_is_scalar(inst->type))
        widen(inst, vector_argument_count(glsl_op(inst)));
    else
        return false;
    return true;
}

bool expand_geometry(Module *module) {
    return rewrite_each_inst(module, expand);
}
