// Makes each input attachment a 2D texture at the same binding, which is fetched at the fragment's
// own pixel.

#include "passes/rebind/passes.h"
#include "passes/shared/gradients.h"
#include "passes/shared/handles.h"

static bool is_input_attachment(const Inst *variable) {
    const Inst *image = variable_image_type(variable);
    return image && literal(image, IMAGE_DIM) == SpvDimSubpassData;
}

// A variable, and the member of it that is FragCoord or NO_MEMBER.
typedef struct Position {
    Inst *variable;
    uint32_t member;
} Position;

static bool names_frag_coord(const Annotation *annotation) {
    return annotation->kind == SpvDecorationBuiltIn && annotation->words[0] == SpvBuiltInFragCoord;
}

// An entry point may list only one FragCoord, and functions may serve several, so all become one.
static Position find_position(Module *module) {
    Position position = {NULL, NO_MEMBER};
    InstVector inputs = global_variables_in(module, SpvStorageClassInput);
    FOR_EACH (Inst, input, &inputs) {
        FOR_EACH_ANNOTATION (annotation, variable_store_type(input))
            if (names_frag_coord(annotation))
                return (Position){input, annotation->member};
        const Annotation *built_in = annotation_find(input, NO_MEMBER, SpvDecorationBuiltIn);
        if (!built_in || !names_frag_coord(built_in))
            continue;
        if (!position.variable)
            position.variable = input;
        else if (input->type == position.variable->type)
            inst_replace(input, position.variable);
    }
    if (!position.variable) {
        Inst *type = type_vector(module, type_float(module, 32), 4);
        position.variable = global_variable_create(module, SpvStorageClassInput, type);
        decorate_with(position.variable, SpvDecorationBuiltIn, SpvBuiltInFragCoord);
    }
    return position;
}

static Inst *build_pixel(Builder *builder, Position position, Inst *offset) {
    Module *module = builder->module;
    Inst *pointer = position.variable;
    if (position.member != NO_MEMBER)
        pointer =
            build_access_chain(builder, pointer, INSTS(constant_u32(module, position.member)));
    Inst *point = build_first_lanes(builder, build_load(builder, pointer), 2);
    Inst *pixel = BUILD(builder, SpvOpConvertFToS, type_vector(module, type_i32(module), 2), point);
    uint64_t bits = 0;
    if (constant_splat_bits(offset, &bits) && !bits)
        return pixel;
    Inst *x = build_index_u32(builder, build_extract(builder, offset, 0));
    Inst *y = build_index_u32(builder, build_extract(builder, offset, 1));
    offset = BUILD(builder, SpvOpCompositeConstruct, type_vector(module, x->type, 2), x, y);
    return BUILD(builder, SpvOpIAdd, pixel->type, pixel, offset);
}

static void make_texture(Inst *variable) {
    ResourceOrigin *origin = resource_origin_of(variable);
    origin->views |= VIEW_OF_ATTACHMENT;
    origin->attachment_index = decoration_value(variable, SpvDecorationInputAttachmentIndex, 0);
    undecorate(variable, SpvDecorationInputAttachmentIndex);
    undecorate(variable, SpvDecorationNonWritable);
    ImageForm form = image_form(variable_image_type(variable));
    form.dim = SpvDim2D;
    form.sampled = 1;
    descriptor_retype(variable, type_image(form));
}

bool lower_input_attachments(Module *module) {
    InstVector attachments = globals_where(module, is_input_attachment);
    bool changed = expose_descriptors(module, &attachments);
    Position position = {0};
    FOR_EACH (Inst, variable, &attachments) {
        if (!descriptor_can_be_rewritten(variable))
            continue;
        make_texture(variable);
        UseVector uses = descriptor_consumers(variable);
        FOR_EACH (Operand, use, &uses) {
            if (use->user->op != SpvOpImageRead)
                continue;
            position = position.variable ? position : find_position(module);
            Builder builder = builder_before(use->user);
            Inst *offset = operand(use->user, IMAGE_OP_COORDINATE);
            replace_read_by_fetch(use->user, build_pixel(&builder, position, offset));
        }
        changed = true;
    }
    return changed;
}
