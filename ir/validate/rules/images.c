// The instructions on images that access no texel.
#include "ir/validate/rules/chapters.h"
#include "ir/validate/rules/texel_access.h"

static bool differ_at_most_in_depth(const Instruction *a, const Instruction *b) {
    bool are_alike = a->op == b->op && a->count == b->count;
    for (uint32_t i = 0; i < a->count; i++)
        are_alike &= i == IMAGE_DEPTH || word(a, i) == word(b, i);
    return are_alike;
}

Breach check_sampled_image(Checker *checker, const Instruction *inst) {
    watch_uses(checker, (Instruction *)inst);
    return inst->type->op == SpvOpTypeSampledImage && arg_type(inst, 1)->op == SpvOpTypeSampler &&
                   differ_at_most_in_depth(image_within(inst->type), arg_type(inst, 0))
               ? NULL
               : "sampled-image-parts: it needs a sampler, and an image as in its result type";
}

Breach check_image(Checker *checker, const Instruction *inst) {
    (void)checker;
    return arg_type(inst, 0)->op == SpvOpTypeSampledImage &&
                   image_within(arg_type(inst, 0)) == inst->type
               ? NULL
               : "image-result: it needs a sampled image, made of its result type";
}

Breach check_texel_pointer(Checker *checker, const Instruction *inst) {
    (void)checker;
    const Instruction *image = pointee_of(arg_type(inst, 0));
    SpvDim dim = (SpvDim)word(image, IMAGE_DIM);
    bool is_arrayed = word(image, IMAGE_ARRAYED);
    if (image->op != SpvOpTypeImage || storage_of(inst->type) != SpvStorageClassImage ||
        pointee_of(inst->type) != arg(image, IMAGE_TEXEL))
        return "texel-pointer-type: it turns a pointer to an image into an Image pointer to its "
               "sampled type";
    if (dim == SpvDimSubpassData || (is_arrayed && (dim == SpvDim3D || !has_levels(dim))))
        return WRONG_IMAGE_KIND;
    if (lanes_of(arg_type(inst, 1)) != plane_size(dim) + (is_arrayed && dim != SpvDimCube) ||
        (!word(image, IMAGE_MULTISAMPLED) && value_or(arg(inst, 2), 1)))
        return "texel-pointer-place: its coordinate must fit the image, and its sample be 0 if "
               "there is only one";
    return NULL;
}

Breach check_size_query(Checker *checker, const Instruction *inst) {
    (void)checker;
    const Instruction *image = arg_type(inst, 0);
    SpvDim dim = (SpvDim)word(image, IMAGE_DIM);
    bool is_multisampled = word(image, IMAGE_MULTISAMPLED);
    if (image->op != SpvOpTypeImage)
        return WRONG_IMAGE_OPERAND;
    bool is_mipmapped = has_levels(dim) && !is_multisampled;
    if (inst->op == SpvOpImageQuerySizeLod
            ? !is_mipmapped
            : dim == SpvDimSubpassData || (is_mipmapped && word(image, IMAGE_SAMPLED) == 1))
        return WRONG_IMAGE_KIND;
    return lanes_of(inst->type) ==
                   plane_size(dim) - (dim == SpvDimCube) + word(image, IMAGE_ARRAYED)
               ? NULL
               : "image-size: its result needs one component for each dimension of the image";
}

Breach check_lod_query(Checker *checker, const Instruction *inst) {
    SpvDim dim = (SpvDim)word(image_within(arg_type(inst, 0)), IMAGE_DIM);
    if (arg_type(inst, 0)->op != SpvOpTypeSampledImage)
        return WRONG_IMAGE_OPERAND;
    if (!has_levels(dim))
        return WRONG_IMAGE_KIND;
    if (lanes_of(arg_type(inst, 1)) < plane_size(dim))
        return "image-coordinate: its coordinate has too few components";
    return check_derivative_stage(checker, inst, true);
}

Breach check_count_query(Checker *checker, const Instruction *inst) {
    (void)checker;
    const Instruction *image = arg_type(inst, 0);
    SpvDim dim = (SpvDim)word(image, IMAGE_DIM);
    if (image->op != SpvOpTypeImage)
        return WRONG_IMAGE_OPERAND;
    if (inst->op == SpvOpImageQuerySamples ? dim != SpvDim2D || !word(image, IMAGE_MULTISAMPLED)
                                           : inst->op == SpvOpImageQueryLevels && !has_levels(dim))
        return WRONG_IMAGE_KIND;
    return NULL;
}

Breach check_reserved(Checker *checker, const Instruction *inst) {
    return breach(checker, "version: %s is reserved", opcode_name(inst->op));
}
