#include "ir/validate/rules/texel_access.h"

#include "ir/validate/rules/chapters.h"

static bool takes_level(const Checker *checker, const TexelAccess *access, bool is_bias) {
    if (access->traits & GATHERS)
        return !(access->traits & COMPARES) && ENABLES(checker, ImageGatherBiasLodAMD);
    if (is_bias)
        return access->traits & IMPLICIT_LOD;
    return access->traits & (EXPLICIT_LOD | FETCHES) ||
           (access->traits & (READS | WRITES) && ENABLES(checker, ImageReadWriteLodAMD));
}

static bool allows_operand(const Checker *checker, const TexelAccess *access, uint32_t bit) {
    bool is_mipmapped = has_levels(access->dim) && !word(access->image, IMAGE_MULTISAMPLED);
    bool has_gradients = access->mask & SpvImageOperandsGradMask;
    bool is_shared = access->mask & SpvImageOperandsNonPrivateTexelMask;
    switch (bit) {
    case SpvImageOperandsBiasMask: return is_mipmapped && takes_level(checker, access, true);
    case SpvImageOperandsLodMask:
        return is_mipmapped && !has_gradients && takes_level(checker, access, false);
    case SpvImageOperandsGradMask: return access->traits & EXPLICIT_LOD;
    case SpvImageOperandsConstOffsetMask:
    case SpvImageOperandsOffsetMask: return access->dim != SpvDimCube;
    case SpvImageOperandsConstOffsetsMask:
        return access->dim != SpvDimCube && access->traits & GATHERS;
    case SpvImageOperandsSampleMask: return word(access->image, IMAGE_MULTISAMPLED);
    case SpvImageOperandsMinLodMask:
        return is_mipmapped && (access->traits & IMPLICIT_LOD || has_gradients);
    case SpvImageOperandsMakeTexelAvailableMask: return access->traits & WRITES && is_shared;
    case SpvImageOperandsMakeTexelVisibleMask: return access->traits & READS && is_shared;
    case SpvImageOperandsSignExtendMask:
        return access->traits & (WRITES | IS_SPARSE) || fits(access->texel, INTS);
    case SpvImageOperandsZeroExtendMask:
        return access->traits & (WRITES | IS_SPARSE) || fits(access->texel, UINTS);
    default: return true;
    }
}

static bool has_right_type(const TexelAccess *access, uint32_t bit, const Instruction *operand) {
    const Instruction *type = operand->type;
    bool spans_plane = lanes_of(type) == plane_size(access->dim);
    switch (bit) {
    case SpvImageOperandsLodMask: return fits(type, access->traits & SAMPLES ? FLOAT32 : INT32);
    case SpvImageOperandsGradMask: return fits(type, FLOATS | BITS_32) && spans_plane;
    case SpvImageOperandsConstOffsetMask:
        return fits(type, INTS | BITS_32) && spans_plane && is(operand, IS_CONSTANT);
    case SpvImageOperandsOffsetMask: return fits(type, INTS | BITS_32) && spans_plane;
    case SpvImageOperandsConstOffsetsMask:
        return is_array_of(type, 4, INTS | BITS_32 | OF_TWO) && is(operand, IS_CONSTANT);
    case SpvImageOperandsSampleMask: return fits(type, INT32);
    default: return fits(type, FLOAT32);
    }
}

static Breach check_image_operands(Checker *checker, const Instruction *inst,
                                   const TexelAccess *access) {
    enum {
        OFFSETS = SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask |
                  SpvImageOperandsConstOffsetsMask
    };
    if (word(access->image, IMAGE_MULTISAMPLED) && !(access->mask & SpvImageOperandsSampleMask))
        return "image-sample: an access to a multisampled image needs the operand Sample";
    if (access->mask & SpvImageOperandsOffsetsMask)
        return give_up(checker, inst, "the image operand", "Offsets");
    if (access->mask & OFFSETS && !is_power_of_two(access->mask & OFFSETS))
        return "image-offsets: it may have only one kind of offset";
    uint32_t at = access->first_operand;
    for (uint32_t rest = access->mask; rest; rest &= rest - 1) {
        uint32_t bit = rest & -rest;
        if (!allows_operand(checker, access, bit))
            return breach(checker,
                          "image-operand: %s does not go with this instruction, its image or its "
                          "other operands",
                          enumerant_name(OPERAND_KIND_IMAGE_OPERANDS, bit));
        if (bit > SpvImageOperandsMakeTexelVisibleMask)
            continue;
        Breach found = NULL;
        if (bit > SpvImageOperandsMinLodMask)
            found = check_memory_scope(checker, inst, arg(inst, at++));
        else if (!has_right_type(access, bit, arg(inst, at++)) ||
                 (bit == SpvImageOperandsGradMask && !has_right_type(access, bit, arg(inst, at++))))
            found = breach(checker,
                           "image-operand-type: its %s is of the wrong type, or is not constant",
                           enumerant_name(OPERAND_KIND_IMAGE_OPERANDS, bit));
        if (found)
            return found;
    }
    return NULL;
}

static Breach check_texel(const Instruction *inst, const TexelAccess *access) {
    const Instruction *sampled_type = arg(access->image, IMAGE_TEXEL);
    unsigned traits = access->traits;
    Pattern form = traits & (READS | WRITES)                  ? ANY_TYPE
                   : traits & COMPARES && !(traits & GATHERS) ? SCALAR
                                                              : OF_FOUR;
    if (traits & IS_SPARSE && (inst->type->op != SpvOpTypeStruct || inst->type->count != 2 ||
                               !fits(arg(inst->type, 0), INT)))
        return "sparse-result: its result must be a struct of an integer and the texel";
    if (!fits(access->texel, NUMBERS | form))
        return "texel-form: its texel must be numeric: one number if it is compared, and four if "
               "it is sampled or fetched";
    if (component_of(access->texel) != sampled_type &&
        (sampled_type->op != SpvOpTypeVoid || traits & COMPARES))
        return "texel-type: its texel must be made of the image's sampled type";
    return NULL;
}

static bool suits_image(const TexelAccess *access) {
    uint32_t sampled = word(access->image, IMAGE_SAMPLED);
    SpvDim dim = access->dim;
    if (access->traits & PROJECTS &&
        (dim == SpvDimCube || dim > SpvDimRect || word(access->image, IMAGE_ARRAYED)))
        return false;
    if (access->traits & GATHERS && dim != SpvDim2D && dim != SpvDimCube && dim != SpvDimRect)
        return false;
    if (access->traits & SAMPLES)
        return !word(access->image, IMAGE_MULTISAMPLED);
    if (access->traits & FETCHES)
        return sampled == 1 && dim != SpvDimCube;
    return sampled != 1 && (dim != SpvDimSubpassData || access->traits == READS);
}

static bool has_storage_capability(const Checker *checker, const Instruction *image) {
    bool is_arrayed = word(image, IMAGE_ARRAYED);
    if (is_arrayed && word(image, IMAGE_MULTISAMPLED) && !ENABLES(checker, ImageMSArray))
        return false;
    switch (word(image, IMAGE_DIM)) {
    case SpvDim1D: return ENABLES(checker, Image1D);
    case SpvDimRect: return ENABLES(checker, ImageRect);
    case SpvDimBuffer: return ENABLES(checker, ImageBuffer);
    case SpvDimCube: return !is_arrayed || ENABLES(checker, ImageCubeArray);
    default: return true;
    }
}

static bool is_origin(const Instruction *coordinate) {
    return coordinate->op == SpvOpConstantNull ||
           (coordinate->op == SpvOpConstantComposite && coordinate->count == 2 &&
            !value_or(arg(coordinate, 0), 1) && !value_or(arg(coordinate, 1), 1));
}

static Breach check_coordinate(const Instruction *inst, const TexelAccess *access) {
    const Instruction *coordinate = arg(inst, 1);
    unsigned traits = access->traits & ~(unsigned)IS_SPARSE;
    Pattern kind = traits & FETCHES                                      ? INTS
                   : traits & (READS | WRITES) || traits == EXPLICIT_LOD ? NUMBERS
                                                                         : FLOATS;
    // A cube's face and layer are one coordinate where it is not sampled.
    bool has_layer =
        word(access->image, IMAGE_ARRAYED) && (access->dim != SpvDimCube || traits & SAMPLES);
    if (!fits(coordinate->type, kind | BITS_32) ||
        lanes_of(coordinate->type) <
            plane_size(access->dim) + has_layer + ((traits & PROJECTS) != 0))
        return "image-coordinate: its coordinate is of the wrong type, or has too few components";
    if (access->dim == SpvDimSubpassData && !is_origin(coordinate))
        return "subpass-coordinate: subpass data is read at a constant (0, 0)";
    return NULL;
}

Breach check_texel_access(Checker *checker, const Instruction *inst) {
    TexelAccess access = texel_access(inst);
    if (arg_type(inst, 0)->op != (access.traits & SAMPLES ? SpvOpTypeSampledImage : SpvOpTypeImage))
        return WRONG_IMAGE_OPERAND;
    if (!suits_image(&access))
        return WRONG_IMAGE_KIND;
    if (word(access.image, IMAGE_SAMPLED) == 2 && !has_storage_capability(checker, access.image))
        return "capability: this kind of storage image needs its own capability";
    if (access.traits & (COMPARES | GATHERS) &&
        !fits(arg_type(inst, 2), access.traits & COMPARES ? FLOAT32 : INT32))
        return "operand-type: a depth must be a 32-bit float, and a component a 32-bit integer";
    Breach found = check_texel(inst, &access);
    found = found ? found : check_coordinate(inst, &access);
    found = found ? found : check_image_operands(checker, inst, &access);
    if (!found && access.traits & IMPLICIT_LOD)
        return check_derivative_stage(checker, inst, true);
    return found || access.dim != SpvDimSubpassData
               ? found
               : limit_to_stages(checker, inst, FRAGMENT, "subpass data");
}
