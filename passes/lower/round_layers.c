// Rounds the layer in the coordinate of each sample and gather. Vulkan takes the nearest layer, but
// both of WebGPU's readers truncate, so that an interpolated 1.9999 would pick another.

#include "passes/lower/passes.h"

static bool round_layer(Inst *inst) {
    if (!reads_texture(inst))
        return false;
    const Inst *image = accessed_image_type(inst);
    Inst *coordinate = operand(inst, IMAGE_OP_COORDINATE);
    uint32_t lane = image_axis_count(image);
    if (!literal(image, IMAGE_ARRAYED) || !type_is_float(coordinate->type) ||
        lane >= type_lane_count(coordinate->type))
        return false;
    Builder builder = builder_before(inst);
    Inst *layer = build_extract(&builder, coordinate, lane);
    layer = BUILD_GLSL(&builder, GLSLstd450RoundEven, layer->type, layer);
    inst_set_operand(inst, IMAGE_OP_COORDINATE, build_insert(&builder, layer, coordinate, lane));
    return true;
}

bool round_layers(Module *module) {
    return module_has_capability(module, SpvCapabilityShader) &&
           rewrite_each_inst(module, round_layer);
}
