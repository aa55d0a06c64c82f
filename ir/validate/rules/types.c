// Declarations of types.
#include "ir/validate/rules/chapters.h"
#include "ir/validate/words/requirements.h"

Breach check_unique_type(Checker *checker, const Instruction *inst) {
    return is_first_with_words(checker, inst->op, inst->words, inst->count)
               ? NULL
               : "type-unique: the same type is declared earlier";
}

static Breach check_width(Checker *checker, const Instruction *inst, bool is_enabled) {
    return is_enabled ? check_unique_type(checker, inst)
                      : breach(checker, "type-width: no capability of the module allows %u bits",
                               word(inst, NUMBER_WIDTH));
}

Breach check_int_type(Checker *checker, const Instruction *inst) {
    uint32_t width = word(inst, NUMBER_WIDTH), signedness = word(inst, NUMBER_SIGNEDNESS);
    bool has_8_bits = ENABLES(checker, Int8) || ENABLES(checker, StorageBuffer8BitAccess) ||
                      ENABLES(checker, StoragePushConstant8) ||
                      ENABLES(checker, WorkgroupMemoryExplicitLayout8BitAccessKHR);
    bool has_16_bits = ENABLES(checker, Int16) || enables_16_bit_storage(checker);
    if (signedness > 1 && width != 32)
        return give_up(checker, inst, "integers", "of this signedness");
    if (width == 32 && signedness > !ENABLES(checker, Kernel))
        return "type-signedness: signedness is 0 or 1, and 0 in a kernel";
    return check_width(checker, inst,
                       width == 32 || (width == 8 && has_8_bits) || (width == 16 && has_16_bits) ||
                           (width == 64 && ENABLES(checker, Int64)));
}

Breach check_float_type(Checker *checker, const Instruction *inst) {
    uint32_t width = word(inst, NUMBER_WIDTH);
    if (inst->count > NUMBER_ENCODING)
        return width == (word(inst, NUMBER_ENCODING) == SpvFPEncodingBFloat16KHR ? 16 : 8)
                   ? check_unique_type(checker, inst)
                   : "type-encoding: its encoding is of another width";
    bool has_16_bits = ENABLES(checker, Float16) || ENABLES(checker, Float16Buffer) ||
                       enables_16_bit_storage(checker) ||
                       has_extension(checker, "SPV_AMD_gpu_shader_half_float");
    return check_width(checker, inst,
                       width == 32 || (width == 16 && has_16_bits) ||
                           (width == 64 && ENABLES(checker, Float64)));
}

Breach check_vector_type(Checker *checker, const Instruction *inst) {
    uint32_t lanes = word(inst, COMPOSITE_LENGTH);
    if (!fits(element_of(inst), PLAIN_VALUES | SCALAR))
        return "vector-component: a vector is made of scalars";
    if ((lanes < 2 || lanes > 4) && !((lanes == 8 || lanes == 16) && ENABLES(checker, Vector16)))
        return "vector-size: a vector has 2, 3 or 4 components";
    return check_unique_type(checker, inst);
}

Breach check_matrix_type(Checker *checker, const Instruction *inst) {
    uint32_t columns = word(inst, COMPOSITE_LENGTH);
    if (!fits(element_of(inst), FLOATS | VECTORS) || columns < 2 || columns > 4)
        return "matrix-columns: a matrix is made of 2, 3 or 4 vectors of floats";
    return check_unique_type(checker, inst);
}

static Breach check_part(const Instruction *part) {
    return is(part, IS_TYPE) && part->op != SpvOpTypeVoid
               ? NULL
               : "type-part: elements, members and parameters need a type other than void";
}

Breach check_array_type(Checker *checker, const Instruction *inst) {
    Breach found = check_part(element_of(inst));
    if (found)
        return found;
    if (ENABLES(checker, Shader) && element_of(inst)->op == SpvOpTypeStruct &&
        is_block(element_of(inst)) && decorated(inst, DECORATION(ArrayStride)))
        return "block-array-stride: an array of blocks may not have an ArrayStride";
    const Instruction *length = arg(inst, COMPOSITE_LENGTH);
    if (inst->op == SpvOpTypeArray && (!is(length, IS_CONSTANT) || !fits(length->type, INT) ||
                                       !value_or(length, 1) || is_negative(length)))
        return "array-length: its length must be a constant integer of 1 or more";
    return NULL;
}

Breach check_struct_type(Checker *checker, const Instruction *inst) {
    const uint32_t *limits = checker->rules->limits;
    if (inst->count > limits[LIMIT_STRUCT_MEMBERS])
        return breach(checker, "limit-struct-members: it has more than %u members",
                      limits[LIMIT_STRUCT_MEMBERS]);
    if (inst->details->struct_depth > limits[LIMIT_STRUCT_DEPTH])
        return breach(checker, "limit-struct-depth: structs are nested more than %u deep",
                      limits[LIMIT_STRUCT_DEPTH]);
    FOR_EACH_ARG (member, at, inst) {
        Breach found = check_part(member);
        if (found)
            return found;
        if (member->op == SpvOpTypeStruct && decorated(member, DECORATION(BuiltIn)))
            return "built-in-nested: a struct of built-ins may not be a member of another";
        if (is_block(inst) && holds(member, HOLDS_BLOCK))
            return "block-nested: a block may not be inside another";
        if (decorated(inst, DECORATION(BuiltIn)) &&
            !(member_decorations(inst, at)->kinds & DECORATION(BuiltIn)))
            return "built-in-members: either all members of a struct are built-ins, or none is";
    }
    return NULL;
}

Breach check_pointer_type(Checker *checker, const Instruction *inst) {
    (void)checker;
    return is(pointee_of(inst), IS_TYPE) ? NULL
                                         : "pointer-pointee: what it points to must be a type";
}

Breach check_forward_pointer(Checker *checker, const Instruction *inst) {
    const Instruction *pointer = arg(inst, 0);
    if (storage_of(pointer) != word(inst, 1) || pointee_of(pointer)->op != SpvOpTypeStruct)
        return "forward-pointer: it must name a pointer to a struct, with the same storage class";
    return check_unique_type(checker, inst);
}

Breach check_function_type(Checker *checker, const Instruction *inst) {
    uint32_t limit = checker->rules->limits[LIMIT_FUNCTION_ARGUMENTS];
    if (inst->count - 1U > limit)
        return breach(checker, "limit-parameters: it has more than %u parameters", limit);
    FOR_EACH_ARG (part, at, inst) {
        Breach found = at == 0 && part->op == SpvOpTypeVoid ? NULL : check_part(part);
        if (found)
            return found;
    }
    return check_unique_type(checker, inst);
}

Breach check_image_type(Checker *checker, const Instruction *inst) {
    const Instruction *texel = arg(inst, IMAGE_TEXEL);
    uint32_t sampled = word(inst, IMAGE_SAMPLED);
    if (texel->op != SpvOpTypeVoid && !fits(texel, NUMBERS | SCALAR))
        return "image-texel-type: its sampled type must be a numeric scalar or void";
    if (word(inst, IMAGE_DEPTH) > 2 || word(inst, IMAGE_ARRAYED) > 1 ||
        word(inst, IMAGE_MULTISAMPLED) > 1 || sampled > 2)
        return "image-literals: Depth and Sampled are 0, 1 or 2, and Arrayed and MS are 0 or 1";
    if (word(inst, IMAGE_DIM) == SpvDimSubpassData) {
        if (sampled != 2 || word(inst, IMAGE_FORMAT) != SpvImageFormatUnknown)
            return "subpass-image: subpass data has a Sampled of 2, and no format";
    } else if (word(inst, IMAGE_MULTISAMPLED) && sampled == 2 &&
               !ENABLES(checker, StorageImageMultisample)) {
        return "capability: a multisampled storage image needs StorageImageMultisample";
    }
    return check_unique_type(checker, inst);
}

Breach check_sampled_image_type(Checker *checker, const Instruction *inst) {
    const Instruction *image = image_within(inst);
    if (image->op != SpvOpTypeImage || word(image, IMAGE_SAMPLED) == 2 ||
        (word(image, IMAGE_DIM) == SpvDimBuffer && is_at_least(checker, 6)))
        return "sampled-image-type: it must be made of an image type that can be sampled";
    return check_unique_type(checker, inst);
}
