#include "passes/shared/expansion.h"

#include "ir/core/constants.h"

static Inst *type_with_lanes_of(Inst *scalar, const Inst *shape) {
    return type_vector(inst_module(scalar), scalar, type_lane_count(shape));
}

Inst *build_binary(Builder *builder, SpvOp op, Inst *a, Inst *b) {
    return BUILD(builder, op, a->type, a, b);
}

Inst *build_with_constant(Builder *builder, SpvOp op, Inst *a, uint64_t bits) {
    return build_binary(builder, op, a, constant_splat(builder->module, a->type, bits));
}

Inst *build_comparison(Builder *builder, SpvOp op, Inst *a, Inst *b) {
    return BUILD(builder, op, type_with_lanes_of(type_bool(builder->module), a->type), a, b);
}

Inst *build_comparison_with_zero(Builder *builder, SpvOp op, Inst *a) {
    return build_comparison(builder, op, a, constant_splat(builder->module, a->type, 0));
}

Inst *build_float32(Builder *builder, Inst *value) {
    Inst *type = type_with_lanes_of(type_float(builder->module, 32), value->type);
    return type == value->type ? value : BUILD(builder, SpvOpFConvert, type, value);
}

Inst *build_float_bits(Builder *builder, Inst *value) {
    Inst *type = type_with_lanes_of(type_u32(builder->module), value->type);
    return build_bitcast(builder, type, build_float32(builder, value));
}
