// Leaves image accesses in the forms that WGSL has. A fetch gets a level, and its offset is added
// to the coordinate. A projective sample divides for itself. A gather with four offsets becomes
// four gathers. Coordinates lose the components that the image has no use for. Constant offsets are
// signed, and a depth comparison with zero gradients is made at level 0.

#include "ir/edit/clone.h"
#include "passes/lower/passes.h"
#include "passes/shared/gradients.h"

static bool is_projective(const Inst *inst) {
    return inst->op >= SpvOpImageSampleProjImplicitLod &&
           inst->op <= SpvOpImageSampleProjDrefExplicitLod;
}

static bool divide_projection(Inst *sample) {
    if (!is_projective(sample))
        return false;
    Builder builder = builder_before(sample);
    Inst *coordinate = operand(sample, IMAGE_OP_COORDINATE);
    uint32_t axes = image_axis_count(accessed_image_type(sample));
    Inst *divisor = build_extract(&builder, coordinate, axes);
    Inst *position = build_first_lanes(&builder, coordinate, axes);
    Inst *divisors = build_splat(&builder, divisor, axes);
    inst_set_operand(sample, IMAGE_OP_COORDINATE,
                     BUILD(&builder, SpvOpFDiv, position->type, position, divisors));
    if (sample->op >= SpvOpImageSampleProjDrefImplicitLod) {
        Inst *reference = operand(sample, IMAGE_OP_THIRD);
        if (divisor->type != reference->type)
            divisor = BUILD(&builder, SpvOpFConvert, reference->type, divisor);
        inst_set_operand(sample, IMAGE_OP_THIRD,
                         BUILD(&builder, SpvOpFDiv, reference->type, reference, divisor));
    }
    inst_set_op(sample, sample->op - SpvOpImageSampleProjImplicitLod + SpvOpImageSampleImplicitLod);
    return true;
}

static bool trim_coordinate(Inst *inst) {
    Inst *coordinate = operand(inst, IMAGE_OP_COORDINATE);
    Builder builder = builder_before(inst);
    Inst *trimmed =
        build_first_lanes(&builder, coordinate, image_coordinate_count(accessed_image_type(inst)));
    inst_set_operand(inst, IMAGE_OP_COORDINATE, trimmed);
    return trimmed != coordinate;
}

static void add_offset(Inst *fetch, Inst *offset) {
    Module *module = inst_module(fetch);
    Builder builder = builder_before(fetch);
    Inst *coordinate = operand(fetch, IMAGE_OP_COORDINATE);
    uint32_t lanes = type_lane_count(coordinate->type);
    if (lanes > type_lane_count(offset->type)) {
        Inst *layer = constant_scalar(module, type_scalar(offset->type), 0);
        offset = BUILD(&builder, SpvOpCompositeConstruct, type_vector(module, layer->type, lanes),
                       offset, layer);
    }
    if (type_width(offset->type) != type_width(coordinate->type))
        offset = BUILD(&builder, SpvOpSConvert, coordinate->type, offset);
    inst_set_operand(fetch, IMAGE_OP_COORDINATE,
                     BUILD(&builder, SpvOpIAdd, coordinate->type, coordinate, offset));
}

static bool has_levels(const Inst *image_type) {
    return !literal(image_type, IMAGE_MULTISAMPLED) && literal(image_type, IMAGE_DIM) <= SpvDimCube;
}

static bool normalize_fetch(Inst *fetch) {
    if (fetch->op != SpvOpImageFetch)
        return false;
    ImageOperands operands = image_operands(fetch);
    Inst *offset = operands.offset ? operands.offset : operands.const_offset;
    bool lacks_level = !operands.lod && has_levels(accessed_image_type(fetch));
    if (!offset && !lacks_level)
        return false;
    if (offset)
        add_offset(fetch, offset);
    if (lacks_level)
        operands.lod = constant_i32(inst_module(fetch), 0);
    operands.offset = operands.const_offset = NULL;
    set_image_operands(fetch, operands);
    return true;
}

static bool make_offset_signed(Inst *inst) {
    Module *module = inst_module(inst);
    ImageOperands operands = image_operands(inst);
    Inst *offset = operands.const_offset;
    if (!offset || !is_constant(offset) || type_is_signed(offset->type) ||
        type_width(offset->type) != 32 || module_has_capability(module, SpvCapabilityKernel))
        return false;
    uint32_t count = type_lane_count(offset->type);
    Inst **lanes = NEW_ARRAY(module->scratch, Inst *, count);
    for (uint32_t at = 0; at < count; at++) {
        uint64_t bits = 0;
        constant_bits(count == 1 ? offset : constant_element(module, offset, at), &bits);
        lanes[at] = constant_scalar(module, type_i32(module), bits);
    }
    Inst *type = type_vector(module, lanes[0]->type, count);
    operands.const_offset = count == 1 ? lanes[0] : constant_composite(module, type, lanes, count);
    set_image_operands(inst, operands);
    return true;
}

// GLSL has no other way to compare at level 0 in an array or a cube.
static bool replace_zero_gradients(Inst *inst) {
    ImageOperands operands = image_operands(inst);
    if (inst->op != SpvOpImageSampleDrefExplicitLod || !is_splat_of(operands.grad_x, 0) ||
        !is_splat_of(operands.grad_y, 0) || operands.min_lod)
        return false;
    operands.grad_x = operands.grad_y = NULL;
    operands.lod = constant_f32(inst_module(inst), 0);
    set_image_operands(inst, operands);
    return true;
}

// Each offset names the texel that a plain gather returns last.
static bool split_gather(Inst *gather) {
    enum { TEXELS = 4 };
    Module *module = inst_module(gather);
    ImageOperands operands = image_operands(gather);
    const Inst *offsets = operands.const_offsets;
    if (!offsets || !is_constant(offsets))
        return false;
    operands.const_offsets = NULL;
    Builder builder = builder_before(gather);
    Inst *texels[TEXELS];
    for (uint32_t at = 0; at < TEXELS; at++) {
        Inst *single = builder_insert(&builder, inst_clone(module, gather));
        operands.const_offset = constant_element(module, offsets, at);
        set_image_operands(single, operands);
        make_offset_signed(single);
        texels[at] = build_extract(&builder, single, TEXELS - 1);
    }
    inst_replace(gather,
                 build_ids(&builder, SpvOpCompositeConstruct, gather->type, texels, TEXELS));
    return true;
}

static bool lower(Inst *inst) {
    if (inst->op < SpvOpImageSampleImplicitLod || inst->op > SpvOpImageWrite)
        return false;
    bool changed = divide_projection(inst);
    changed |= trim_coordinate(inst);
    changed |= normalize_fetch(inst);
    changed |= replace_zero_gradients(inst);
    changed |= make_offset_signed(inst);
    return split_gather(inst) || changed;
}

bool lower_image_operands(Module *module) {
    return rewrite_each_inst(module, lower);
}
