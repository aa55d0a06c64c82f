// Declares, for each access to an image with layers, the type of its coordinate without the layer.
// naga aborts the process if the module lacks that type, which nothing need use.

#include "passes/lower/passes.h"

static bool declare(Inst *inst) {
    if (!takes_image_operands(inst))
        return false;
    Module *module = inst_module(inst);
    const Inst *image = accessed_image_type(inst);
    uint32_t count_before = module->inst_count;
    if (literal(image, IMAGE_ARRAYED))
        type_vector(module, type_scalar(operand(inst, IMAGE_OP_COORDINATE)->type),
                    image_axis_count(image));
    return module->inst_count != count_before;
}

bool declare_coordinate_types(Module *module) {
    return rewrite_each_inst(module, declare);
}
