// The gaps among images, buffers and their bindings.

#include "ir/analysis/resources.h"
#include "passes/target/cross_languages.h"
#include "passes/target/layouts.h"

// Images

static const uint32_t essl_formats[] = {
    SpvImageFormatRgba32f,    SpvImageFormatRgba16f,  SpvImageFormatR32f,     SpvImageFormatRgba8,
    SpvImageFormatRgba8Snorm, SpvImageFormatRgba32i,  SpvImageFormatRgba16i,  SpvImageFormatRgba8i,
    SpvImageFormatR32i,       SpvImageFormatRgba32ui, SpvImageFormatRgba16ui, SpvImageFormatRgba8ui,
    SpvImageFormatR32ui,
};

static const uint32_t one_word_formats[] = {SpvImageFormatR32f, SpvImageFormatR32i,
                                            SpvImageFormatR32ui};

// Of a combined image sampler too. NULL for a variable that holds no images.
static const Inst *image_of(const Inst *variable) {
    const Inst *type = type_without_arrays(variable_store_type(variable));
    return type->op == SpvOpTypeSampledImage ? operand(type, 0) : variable_image_type(variable);
}

typedef struct ImageUse {
    bool is_read, is_written;
} ImageUse;

// An image that is handed to a function goes by its decorations.
static ImageUse image_use(const Inst *variable) {
    ImageUse found = {0};
    UseVector uses = descriptor_consumers(variable);
    FOR_EACH (Operand, use, &uses) {
        bool is_unseen = use->user->op == SpvOpFunctionCall || use->user->op == SpvOpCopyObject;
        found.is_read |= use->user->op == SpvOpImageRead || inst_has(use->user, TRAIT_ATOMIC) ||
                         (is_unseen && !has_decoration(variable, SpvDecorationNonReadable));
        found.is_written |= use->user->op == SpvOpImageWrite || inst_has(use->user, TRAIT_ATOMIC) ||
                            (is_unseen && !has_decoration(variable, SpvDecorationNonWritable));
    }
    return found;
}

static void check_storage_image(Gaps *gaps, const Inst *variable, const Inst *image) {
    uint32_t format = literal(image, IMAGE_FORMAT);
    const char *name = enumerant_name(OPERAND_KIND_IMAGE_FORMAT, format);
    ImageUse use = image_use(variable);
    if (format == SpvImageFormatUnknown)
        add_gap(gaps, variable,
                REMEDIES(.glsl = use.is_read
                                     ? "--storage-format or GL_EXT_shader_image_load_formatted"
                                     : NULL,
                         .essl = "--storage-format"),
                "storage images with no format");
    else if (format > SpvImageFormatR8ui)
        add_gap(gaps, variable,
                REMEDIES(.msl = NONE, .hlsl = NONE, IN_GL("GL_EXT_shader_image_int64")),
                "the storage format %s", name);
    else if (!IS_AMONG(format, essl_formats))
        add_gap(gaps, variable, REMEDIES(.essl = "GL_NV_image_formats"), "the storage format %s",
                name);
    else if (use.is_read && use.is_written && !IS_AMONG(format, one_word_formats))
        add_gap(gaps, variable, REMEDIES(.essl = NONE),
                "images of %s that are both read and written", name);
    if (literal(image, IMAGE_DIM) == SpvDimCube)
        add_gap(gaps, variable, REMEDIES(.hlsl = "--lower-storage-cubes"), "storage cubes");
    if (literal(image, IMAGE_MULTISAMPLED))
        add_gap(gaps, variable, REMEDIES(.msl = NONE, .hlsl = MODEL_6(7), .essl = NONE),
                "multisampled storage images");
}

static void check_image(Gaps *gaps, const Inst *variable, const Inst *image) {
    uint32_t dim = literal(image, IMAGE_DIM);
    bool is_arrayed = literal(image, IMAGE_ARRAYED);
    if (dim == SpvDimCube && is_arrayed)
        add_gap(gaps, variable, REMEDIES(.essl = ESSL_320), "cube arrays");
    if (literal(image, IMAGE_MULTISAMPLED) && is_arrayed)
        add_gap(gaps, variable, REMEDIES(.essl = ESSL_320), "multisampled arrays");
    if (dim == SpvDimRect)
        add_gap(gaps, variable, REMEDIES(.msl = NONE, .hlsl = NONE, .essl = NONE),
                "rectangle images");
    if (dim > SpvDimSubpassData)
        add_gap(gaps, variable, REMEDIES(IN_ALL(NONE)), "images of the kind %s",
                enumerant_name(OPERAND_KIND_DIM, dim));
    if (literal(image, IMAGE_SAMPLED) == 2 && dim != SpvDimSubpassData)
        check_storage_image(gaps, variable, image);
}

// Buffers

// The most that Direct3D binds, and what desktop drivers for OpenGL commonly do.
enum { MAX_UNIFORM_BYTES = 65536 };

static void check_buffer(Gaps *gaps, TargetLayouts *known, const Inst *variable) {
    Placed block = {.type = buffer_block_type(variable)};
    if (!buffer_is_storage(variable) && placed_size(known->layouts, block) > MAX_UNIFORM_BYTES)
        add_gap(gaps, variable, REMEDIES(.hlsl = NONE, IN_GL(NONE)),
                "uniform buffers of over %u bytes", MAX_UNIFORM_BYTES);
    if (type_contains(block.type, CONTAINS_64_BITS) && buffer_is_storage(variable))
        add_gap(gaps, variable, REMEDIES(.hlsl = MODEL_6(2) " with 16-bit types enabled"),
                "64-bit numbers in storage buffers");
}

// HLSL's registers

// The letter of the registers that SPIRV-Cross gives a resource. A combined image sampler takes an
// 's' as well, which only a second texture at that binding could collide with.
static char register_class(const Inst *variable) {
    const Inst *image = image_of(variable);
    if (image)
        return literal(image, IMAGE_SAMPLED) == 2 && literal(image, IMAGE_DIM) != SpvDimSubpassData
                   ? 'u'
                   : 't';
    if (!buffer_block_type(variable))
        return variable_is_sampler(variable) ? 's' : 't';
    if (!buffer_is_storage(variable))
        return 'b';
    return variable_or_member_has(variable, SpvDecorationNonWritable) ? 't' : 'u';
}

// In Vulkan an array has one binding. In HLSL it has a register for each element.
static uint64_t registers_end(const Inst *variable) {
    uint64_t count = 1;
    for (const Inst *type = variable_store_type(variable);
         type_is_array(type) && count < UINT32_MAX; type = type_element(type, 0))
        count *= type->op == SpvOpTypeRuntimeArray ? UINT32_MAX
                 : type_element_count(type)        ? type_element_count(type)
                                                   : 1;
    return variable_slot(variable).binding + count;
}

static void check_registers(Gaps *gaps, const InstVector *by_slot, char class) {
    const Inst *furthest = NULL;
    FOR_EACH (Inst, variable, by_slot) {
        if (!variable->uses || register_class(variable) != class)
            continue;
        Slot slot = variable_slot(variable);
        bool is_same_set = furthest && variable_slot(furthest).set == slot.set;
        if (is_same_set && slot.binding < registers_end(furthest))
            add_gap(gaps, variable, REMEDIES(.hlsl = "another binding"),
                    "two resources in the register %c%u", class, slot.binding);
        if (!is_same_set || registers_end(variable) > registers_end(furthest))
            furthest = variable;
    }
}

void find_resource_gaps(Gaps *gaps) {
    Module *module = gaps->found.module;
    Layouts layouts = layouts_create(module);
    TargetLayouts known = target_layouts_create(&layouts);
    InstVector bound = {0};
    FOR_EACH_GLOBAL (variable, module) {
        if (variable->op != SpvOpVariable)
            continue;
        add_gap_of_capability(
            gaps, variable, "the storage class ",
            grammar_enumerant(OPERAND_KIND_STORAGE_CLASS, pointer_storage_class(variable)));
        if (image_of(variable))
            check_image(gaps, variable, image_of(variable));
        if (buffer_block_type(variable))
            check_buffer(gaps, &known, variable);
        if (type_without_arrays(variable_store_type(variable))->op ==
            SpvOpTypeAccelerationStructureKHR)
            add_gap(gaps, variable, REMEDIES(.hlsl = MODEL_6(5), IN_GL(NONE)),
                    "acceleration structures");
        if (!variable_has_slot(variable))
            continue;
        if (variable_store_type(variable)->op == SpvOpTypeRuntimeArray)
            add_gap(gaps, variable,
                    REMEDIES(.msl = "argument buffers or --split-descriptor-arrays=length=N"),
                    "unsized arrays of descriptors");
        PUSH(module->scratch, &bound, variable);
    }
    sort_variables_by_slot(&bound);
    for (const char *class = "btsu"; *class; class ++)
        check_registers(gaps, &bound, *class);
}
