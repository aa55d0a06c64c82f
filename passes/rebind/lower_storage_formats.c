// Rewrites the storage images whose format the device lacks.
//
// One that is only read becomes a texture, which needs no format. Under --assume=wider-formats, one
// that is written gets the format with four such channels, and each write gives the added channels
// what they would have read as. Run it after --infer-storage-access and --lower-storage-cubes.

#include "passes/rebind/passes.h"
#include "passes/shared/handles.h"
#include "passes/target/target_options.h"
#include "passes/target/webgpu_bindings.h"

enum { CHANNELS = 4 };

typedef struct Widening {
    SpvImageFormat format;
    uint32_t channels; // of the narrow one
} Widening;

static const Widening widenings[] = {
    [SpvImageFormatR8] = {SpvImageFormatRgba8, 1},
    [SpvImageFormatRg8] = {SpvImageFormatRgba8, 2},
    [SpvImageFormatR8Snorm] = {SpvImageFormatRgba8Snorm, 1},
    [SpvImageFormatRg8Snorm] = {SpvImageFormatRgba8Snorm, 2},
    [SpvImageFormatR8i] = {SpvImageFormatRgba8i, 1},
    [SpvImageFormatRg8i] = {SpvImageFormatRgba8i, 2},
    [SpvImageFormatR8ui] = {SpvImageFormatRgba8ui, 1},
    [SpvImageFormatRg8ui] = {SpvImageFormatRgba8ui, 2},
    [SpvImageFormatR16f] = {SpvImageFormatRgba16f, 1},
    [SpvImageFormatRg16f] = {SpvImageFormatRgba16f, 2},
    [SpvImageFormatR16i] = {SpvImageFormatRgba16i, 1},
    [SpvImageFormatRg16i] = {SpvImageFormatRgba16i, 2},
    [SpvImageFormatR16ui] = {SpvImageFormatRgba16ui, 1},
    [SpvImageFormatRg16ui] = {SpvImageFormatRgba16ui, 2},
};

static Widening widening_of(const Inst *variable) {
    uint32_t format = literal(variable_image_type(variable), IMAGE_FORMAT);
    return format < COUNT_OF(widenings) ? widenings[format] : (Widening){0};
}

// No other format would let WebGPU take a cube or a texel buffer.
static bool is_plain_storage_image(const Inst *variable) {
    return variable_is_storage_image(variable) &&
           literal(variable_image_type(variable), IMAGE_DIM) <= SpvDim3D;
}

static bool lacks_format(const Inst *variable, uint32_t features) {
    FormatTier tier = webgpu_storage_format(variable_image_type(variable)).one_way;
    return tier == TIER_NONE || (tier == TIER_1 && !(features & FEATURE_TEXTURE_FORMATS_TIER1));
}

static bool is_only_read(const Inst *variable) {
    if (declared_storage_access(variable) != STORAGE_READ ||
        has_decoration(variable, SpvDecorationVolatile))
        return false;
    UseVector uses = descriptor_consumers(variable);
    FOR_EACH (Operand, use, &uses)
        if (use->user->op != SpvOpImageRead && use->user->op != SpvOpImageQuerySize &&
            use->user->op != SpvOpImageQuerySamples)
            return false;
    return true;
}

static void make_texture(Inst *variable) {
    Module *module = inst_module(variable);
    resource_origin_of(variable)->views |= VIEW_OF_STORAGE;
    undecorate(variable, SpvDecorationNonWritable);
    undecorate(variable, SpvDecorationNonReadable);
    undecorate(variable, SpvDecorationCoherent);
    ImageForm form = image_form(variable_image_type(variable));
    form.sampled = 1;
    form.depth = 0;
    form.format = SpvImageFormatUnknown;
    descriptor_retype(variable, type_image(form));
    UseVector uses = descriptor_consumers(variable);
    FOR_EACH (Operand, use, &uses) {
        Inst *user = use->user;
        if (user->op == SpvOpImageRead) {
            replace_read_by_fetch(user, operand(user, IMAGE_OP_COORDINATE));
        } else if (user->op == SpvOpImageQuerySize && !form.multisampled) {
            inst_set_op(user, SpvOpImageQuerySizeLod);
            inst_append(module, user, ID(constant_i32(module, 0)));
        }
    }
}

static void fill_added_channels(Inst *write, uint32_t kept) {
    Builder builder = builder_before(write);
    Inst *texel = operand(write, IMAGE_OP_THIRD), *scalar = type_scalar(texel->type);
    uint64_t one = type_is_float(scalar) ? float_to_bits(1, type_width(scalar)) : 1;
    Inst *channels[CHANNELS];
    for (uint32_t at = 0; at < CHANNELS; at++) {
        if (at >= kept || at >= type_lane_count(texel->type))
            channels[at] = constant_scalar(builder.module, scalar, at == CHANNELS - 1 ? one : 0);
        else
            channels[at] = texel->type == scalar ? texel : build_extract(&builder, texel, at);
    }
    Inst *type = type_vector(builder.module, scalar, CHANNELS);
    inst_set_operand(write, IMAGE_OP_THIRD,
                     build_ids(&builder, SpvOpCompositeConstruct, type, channels, CHANNELS));
}

static void widen(Inst *variable) {
    Widening widening = widening_of(variable);
    ResourceOrigin *origin = resource_origin_of(variable);
    origin->views |= VIEW_WITH_MORE_CHANNELS;
    origin->channel_count = widening.channels;
    module_host_changes(inst_module(variable))->assumptions |= ASSUME_WIDER_FORMATS;
    ImageForm form = image_form(variable_image_type(variable));
    form.format = widening.format;
    descriptor_retype(variable, type_image(form));
    UseVector uses = descriptor_consumers(variable);
    FOR_EACH (Operand, use, &uses)
        if (use->user->op == SpvOpImageWrite)
            fill_added_channels(use->user, widening.channels);
}

bool lower_storage_formats(Module *module, const PassOptions *options) {
    InstVector all = globals_where(module, is_plain_storage_image), images = {0};
    FOR_EACH (Inst, image, &all)
        if (lacks_format(image, options->features))
            PUSH(module->scratch, &images, image);
    bool changed = expose_descriptors(module, &images);
    FOR_EACH (Inst, image, &images) {
        bool may_widen = options->assumptions & ASSUME_WIDER_FORMATS && widening_of(image).channels;
        bool becomes_texture = is_only_read(image);
        if ((!becomes_texture && !may_widen) || !descriptor_can_be_rewritten(image))
            continue;
        (becomes_texture ? make_texture : widen)(image);
        changed = true;
    }
    return changed;
}
